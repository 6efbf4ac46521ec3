// A closure copies a small variable that does not change after it is captured, and refers to any other.
// RUN: %gort build -gcflags=-m %s 2>&1 | FileCheck %s
package p

func run(f func()) { f() }

func captures() (result int) {
	// CHECK: :[[#@LINE-1]]:18: result is captured by reference
	// CHECK: :[[#@LINE+2]]:6: before is captured by value
	// CHECK: :[[#@LINE+1]]:14: after is captured by reference
	var before, after int
	// CHECK: :[[#@LINE+1]]:6: large is captured by reference
	var large [17]int
	before++
	// CHECK: :[[#@LINE+1]]:6: func literal does not escape
	run(func() { println(before, after, large[0], result) })
	after++

	// CHECK: :[[#@LINE+1]]:2: total is captured by reference
	total := 0
	// CHECK: :[[#@LINE+1]]:6: i is captured by value
	for i := 0; i < 3; i++ {
		total++
		run(func() { println(i, total) })
	}
	return
}

func laterClauseRunsFirst(c chan int, wrap func(func()) chan int) {
	// CHECK: :[[#@LINE+1]]:6: n is captured by reference
	var n int
	select {
	case n = <-c:
	case <-wrap(func() { println(n) }):
	}
}
