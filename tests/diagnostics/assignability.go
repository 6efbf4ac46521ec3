// A value that cannot be assigned is described, with the method that is missing.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

type Shape interface{ Area() int }
type Square struct{}
type Circle struct{}
type Meters int

func (*Square) Area() int    { return 0 }
func (Circle) Area() float64 { return 0 }

var length Meters
// CHECK: :[[#@LINE+1]]:13: error: cannot use length (variable of int type Meters) as int value in variable declaration
var _ int = length
// CHECK: :[[#@LINE+1]]:15: error: cannot use Square{} (value of struct type Square) as Shape value in variable
var _ Shape = Square{}
// CHECK: :[[#@LINE+1]]:15: error: cannot use Circle{} (value of struct type Circle) as Shape value in variable
var _ Shape = Circle{}
// CHECK: :[[#@LINE+1]]:15: error: cannot use length (variable of int type Meters) as Shape value in variable
var _ Shape = length
var _ Shape = &Square{}
// CHECK: :[[#@LINE+1]]:9: error: use of untyped nil in variable declaration
var _ = nil
// CHECK: :[[#@LINE+1]]:9: error: impossible type assertion: Shape(nil).(Meters): Meters does not implement Shape
var _ = Shape(nil).(Meters)
