// A loop over an array keeps the array's address alive, whatever strength reduction does with the index.
// RUN: %gort build -emit=llvm-final -o - %s | FileCheck %s
// RUN: %gort build -o %t %s
// RUN: env GODEBUG=gccheck=1 %t 2>&1 | FileCheck %s --check-prefix=OUTPUT
package main

import "runtime"

// CHECK-LABEL: define {{.*}}@main.sumBackwards(
// CHECK: [[ARRAY:%.*]] = {{.*}}call {{.*}}@main.fill(
// CHECK: @llvm.fake.use(ptr {{.*}}[[ARRAY]])
//
//go:noinline
func sumBackwards(n int) (sum int) {
	array := fill()
	for i := n; i > n-len(array); i-- {
		runtime.GC()
		sum += array[(i-n+len(array)-1)&31]
	}
	return sum
}

//go:noinline
func fill() *[32]int {
	array := new([32]int)
	for i := range array {
		array[i] = i
	}
	return array
}

func main() {
	// OUTPUT: 496
	println(sumBackwards(1 << 20))
}
