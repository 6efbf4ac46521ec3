// Each iteration has its own variables, and the post statement changes the next iteration's copy.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

func main() {
	var pointers []*int
	var closures []func() int
	for i := 0; i < 6; i++ {
		pointers = append(pointers, &i)
		i++
	}
	for _, v := range []int{7, 8} {
		closures = append(closures, func() int { return v })
	}
	var last *int
	for i := 0; i < 3; i++ {
		if i == 1 {
			last = &i
		}
	}
	// CHECK: 1 3 5 7 8 1
	println(*pointers[0], *pointers[1], *pointers[2], closures[0](), closures[1](), *last)
}
