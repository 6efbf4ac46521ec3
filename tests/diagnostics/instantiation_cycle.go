// Generic code that needs infinitely many instances is refused.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

func finite[T any]()   { finite[T](); finite[[]int]() }
// CHECK: :[[#@LINE+2]]:15: error: instantiation cycle
// CHECK: note: T is instantiated here with a type that contains T
func infinite[T any]() { infinite[[]T]() }
