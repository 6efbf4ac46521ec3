// A declaration that needs itself is reported once, with the way round.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:6: error: invalid recursive type: Outer refers to itself
type Outer struct{ inner Box[Outer] }
type Box[T any] struct{ value T }
type List struct{ next *List }
// CHECK: :[[#@LINE+1]]:6: error: invalid recursive type: Sized refers to itself
type Sized [len(Sized{})]int

// CHECK: :[[#@LINE+3]]:5: error: initialization cycle for first
// CHECK: note: first refers to next
// CHECK: note: next refers to first
var first = next()

func next() int { return first }

var _ Outer = 1
