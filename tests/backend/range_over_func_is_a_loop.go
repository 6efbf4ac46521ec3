// An iterator and the body that ranges over it are inlined into one loop, which allocates nothing.
// RUN: %gort build -emit=llvm-opt -o - %s | FileCheck %s
package main

import "slices"

// CHECK-LABEL: define {{.*}} @main.total(
// CHECK-NOT: call {{.*}}swiftcc
// CHECK-NOT: @gort_new
// CHECK: ret i64
func total(values []int) (sum int) {
	for x := range slices.Values(values) {
		sum += x
	}
	return sum
}

func main() {}
