// The untyped operand of a shift takes the type of the whole expression.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

var s uint
var _ int = 1.0 << s
// CHECK: :[[#@LINE+1]]:17: error: invalid operation: shifted operand 1 (type float64) must be integer
var _ float64 = 1 << s
// CHECK: :[[#@LINE+1]]:9: error: invalid operation: shifted operand 1.0 (type float64) must be integer
var _ = 1.0 << s
// CHECK: :[[#@LINE+1]]:14: error: 1000 (untyped int constant) overflows int8
var _ int8 = 1000 << s
// CHECK: :[[#@LINE+1]]:14: error: invalid operation: negative shift count -1 (untyped int constant)
var _ = s << -1
// CHECK: :[[#@LINE+1]]:14: error: 1.5 (untyped float constant) truncated to uint
var _ = s << 1.5
