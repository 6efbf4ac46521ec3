// Keys of a literal must exist and be distinct.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

type point struct{ x, y int }

// CHECK: :[[#@LINE+1]]:16: error: too few values in struct literal of type point
var _ = point{1}
// CHECK: :[[#@LINE+1]]:21: error: unknown field X in struct literal of type point, but does have x
var _ = point{x: 1, X: 2}
// CHECK: :[[#@LINE+1]]:21: error: duplicate field name x in struct literal
var _ = point{x: 1, x: 2}
// CHECK: :[[#@LINE+1]]:22: error: index 2 is out of bounds (>= 2)
var _ = [2]int{1, 2, 3}
// CHECK: :[[#@LINE+1]]:27: error: duplicate index 1 in array or slice literal
var _ = []int{1: 0, 0: 0, 0}
// CHECK: :[[#@LINE+2]]:33: error: duplicate key "ab" in map literal
// CHECK: note: previous key
var _ = map[string]int{"ab": 1, "a" + "b": 2}
var _ = map[any]int{1: 1, 1.0: 2}
var _ = []*point{{1, 2}}
