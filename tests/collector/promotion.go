// An object that escapes only from a function that is inlined moves to the stack, unless an earlier one is still in use.
// RUN: %gort build -emit=llvm-final -o - %s | FileCheck %s
// RUN: %gort run %s 2>&1 | FileCheck %s --check-prefix=OUTPUT
package main

type vector struct{ parts [4]int }

func newVector(x int) *vector { return &vector{[4]int{x}} }

// Each round sees a zeroed object.
// CHECK-LABEL: define {{.*}}@main.local(
// CHECK-NOT: @gort_{{alloc|new}}
// CHECK: {{^}}}
//
//go:noinline
func local(n int) (sum int) {
	for i := range n {
		v := newVector(i)
		v.parts[i%4]++
		sum += v.parts[0] + v.parts[(i+3)%4]
	}
	return sum
}

// CHECK-LABEL: define {{.*}}@main.carried(
// CHECK: @gort_alloc_site
//
//go:noinline
func carried(n int) (sum int) {
	previous := newVector(0)
	for i := range n {
		v := newVector(i)
		v.parts[i%4]++
		sum += previous.parts[(i+3)%4]
		previous = v
	}
	return sum
}

// CHECK-LABEL: define {{.*}}@main.sent(
// CHECK: @gort_alloc_site
//
//go:noinline
func sent(out chan *vector) { out <- newVector(7) }

func main() {
	out := make(chan *vector, 1)
	sent(out)
	// OUTPUT: 36 11 7
	println(local(8), carried(8), (<-out).parts[0])
}
