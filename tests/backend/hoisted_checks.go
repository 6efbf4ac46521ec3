// Checks leave an inner loop, which is then vectorised. A loop that does fail still panics in the right iteration.
// RUN: %gort build -emit=llvm-opt -o - %s | FileCheck %s --check-prefix=IR
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

// IR-LABEL: define {{.*}} @main.add(
// IR: add <2 x i64>
//
//go:noinline
func add(to, from []int) {
	for i, x := range from {
		to[i] += x
	}
}

//go:noinline
func stride(to []int, first, step, count int) {
	for i := range count {
		to[first+i*step]++
	}
}

//go:noinline
func guarded(to, from []int, bias *int) {
	for i, x := range from {
		if x > 0 {
			to[i-1] += *bias
		}
	}
}

func report(name string, size int, run func([]int)) {
	values := make([]int, size)
	defer func() {
		sum := 0
		for _, x := range values {
			sum += x
		}
		message := "ok"
		if err := recover(); err != nil {
			message = err.(error).Error()
		}
		println(name, sum, message)
	}()
	run(values)
}

func main() {
	ones, two := make([]int, 40), 2
	for i := range ones {
		ones[i] = 1
	}
	// CHECK: fits 40 ok
	report("fits", 40, func(v []int) { add(v, ones) })
	// CHECK: short 39 runtime error: index out of range [39] with length 39
	report("short", 39, func(v []int) { add(v, ones) })
	// CHECK: overlap 780 ok
	report("overlap", 40, func(v []int) { copy(v[1:], ones); add(v[1:], v[:39]) })
	// CHECK: down 10 ok
	report("down", 40, func(v []int) { stride(v, 27, -3, 10) })
	// CHECK: below 10 runtime error: index out of range [-3]
	report("below", 40, func(v []int) { stride(v, 27, -3, 11) })
	// The last index wraps around to 0.
	// CHECK: wraps 1 runtime error: index out of range [4611686018427387904] with length 40
	report("wraps", 40, func(v []int) { stride(v, 0, 1<<62, 5) })
	// CHECK: unreached 0 ok
	report("unreached", 0, func(v []int) { guarded(v, make([]int, 9), nil) })
	// CHECK: first 0 runtime error: index out of range [-1]
	report("first", 40, func(v []int) { guarded(v, ones, &two) })
}
