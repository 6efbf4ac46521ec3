// Calls in a statement run before its variables are read, as with gc; tuple assignments read before they write.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

func set(p *int) bool {
	*p = 7
	return true
}

func readAfterCall() (int, bool) {
	x := 1
	return x, set(&x)
}

func main() {
	// CHECK: 7 true
	println(readAfterCall())

	a, b := [3]int{1, 2, 3}, [3]int{4, 5, 6}
	a, b = b, a
	// CHECK-NEXT: 4 1
	println(a[0], b[0])

	i, s := 0, []int{0, 0}
	i, s[i] = 1, 9
	// CHECK-NEXT: 9 0
	println(s[0], s[1])

	sum := 0
	for i, v := range a {
		a[2] = 100
		sum += i * v
	}
	// CHECK-NEXT: 17
	println(sum)

	pairs := [][2]int{{1, 1}, {2, 2}}
	pairs = append(pairs[:0], pairs[1], pairs[0])
	// CHECK-NEXT: 2 1
	println(pairs[0][0], pairs[1][0])
}
