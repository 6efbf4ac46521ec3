// Constants are exact, and must fit the type that they take.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

const huge = 1 << 200

var _ int = huge >> 190
// CHECK: :[[#@LINE+1]]:13: error: cannot use huge (untyped int constant
var _ int = huge
// CHECK: :[[#@LINE+1]]:15: error: cannot use -1 (untyped int constant) as uint8 value in variable declaration
var _ uint8 = -1
// CHECK: :[[#@LINE+1]]:13: error: cannot use 2.5 (untyped float constant) as int value in variable declaration
var _ int = 2.5
// CHECK: :[[#@LINE+1]]:17: error: cannot use 1e100 (untyped float constant 1e+100) as float32 value in variable
var _ float32 = 1e100
// CHECK: :[[#@LINE+1]]:9: error: int8(100) + 100 (constant 200 of type int8) overflows int8
var _ = int8(100) + 100
// CHECK: :[[#@LINE+1]]:13: error: invalid operation: division by zero
var _ = 1 / (0.1 + 0.2 - 0.3)

const (
	small uint8 = 255 + iota
	// CHECK: :[[#@LINE+1]]:2: error: cannot use 255 + iota (untyped int constant 256) as uint8 value in constant
	repeated
)
