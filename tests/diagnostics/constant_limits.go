// A constant past a limit is refused where it arises.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

const widest = 1 << 511
// CHECK: :[[#@LINE+1]]:18: error: constant multiplication overflow
const _ = widest * 2
// CHECK: :[[#@LINE+1]]:16: error: invalid operation: invalid shift count 100000 (constant of type uint)
const _ = 1 << 100000
// CHECK: :[[#@LINE+1]]:11: error: malformed constant: 1e9999999999 (exponent too large)
const _ = 1e9999999999
// CHECK: :[[#@LINE+1]]:23: error: constant multiplication overflow
const _ = 1e600000000 * 1e600000000
