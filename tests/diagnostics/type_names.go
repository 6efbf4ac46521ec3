// Types from packages of one name are told apart by their paths.
// RUN: not %gort build %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

import (
	old "math/rand"
	"math/rand/v2"
	"time"
)

// CHECK: error: cannot use new(old.Rand) (value of type *"math/rand".Rand) as *"math/rand/v2".Rand value
var _ *rand.Rand = new(old.Rand)

// CHECK: error: cannot use time.Second (constant 1000000000 of int64 type time.Duration) as []byte value
var _ []byte = time.Second
