// Ten errors are shown, in the order of the source, unless -gcflags=-e asks for all.
// RUN: not %gort build %s 2>&1 | FileCheck %s --check-prefixes=CHECK,TEN --implicit-check-not=error:
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL --implicit-check-not=error:
package p

// CHECK: error: undefined: first
func f() { first() }

// CHECK-COUNT-9: error: undefined: {{[a-z]$}}
var _ = []int{a, b, c, d, e, g, h, i, j}

// TEN: too many errors
// ALL: error: undefined: last
var _ = last
