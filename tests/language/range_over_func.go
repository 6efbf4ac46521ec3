// A range-over-func body can break, continue, jump, return and defer for its enclosing function, from any goroutine.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func elsewhere(yield func(int) bool) {
	done := make(chan bool)
	go func() { done <- yield(1) && yield(2) }()
	<-done
}

func find(target int) (int, [2]int) {
rows:
	for i := range upTo(10) {
		for j := range upTo(10) {
			if j > i {
				continue rows
			}
			if i*j == target {
				return i * j, [2]int{i, j}
			}
			if i == 8 {
				goto missing
			}
		}
	}
missing:
	return -1, [2]int{}
}

func deferring() (n int) {
	for i := range elsewhere {
		defer func() { recover(); n = n*10 + i }()
	}
	panic("stop")
}

func main() {
	product, at := find(12)
	// CHECK: 12 4 3
	println(product, at[0], at[1])
	product, _ = find(11)
	// CHECK-NEXT: -1 21
	println(product, deferring())

	// CHECK-NEXT: runtime error: range function continued iteration after function for loop body returned false
	defer func() { println(recover().(error).Error()) }()
	for range func(yield func() bool) { yield(); yield() } {
		break
	}
}
