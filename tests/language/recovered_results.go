// After a recovery a function returns its current results, wherever they live.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

var kept *int

func inRegisters() (n int, f float64) {
	defer func() { n += recover().(int) }()
	n, f = 1, 2.5
	panic(10)
}

func inFrame() (a [4]int, s []int, text string) {
	defer func() { recover() }()
	a[3], s, text = 3, []int{1, 2}, "text"
	var p *int
	*p = 0
	return [4]int{}, nil, ""
}

func onHeap() (n int) {
	kept = &n
	for i := range 3 {
		defer func() { recover(); n = n*10 + i }()
	}
	panic("stop")
}

func unnamed() int {
	defer func() { recover() }()
	defer func() { panic("late") }()
	return 5
}

func main() {
	// CHECK: 11 2.5
	println(inRegisters())
	a, s, text := inFrame()
	// CHECK-NEXT: 3 2 text
	println(a[3], len(s), text)
	// CHECK-NEXT: 210 5
	println(onHeap(), unnamed())
}
