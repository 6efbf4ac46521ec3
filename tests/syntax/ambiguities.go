// Forms that the grammar can read in two ways are read as the specification says.
// RUN: %gort run %s 2>&1 | FileCheck %s
package main

const P, C = 2, 3

type (
	Product   [P * C]int
	Pointer   [P *int,] struct{ p P }
	Union     [P *int | ~string] struct{ p P }
	Pair      [A, B any] struct{}
	Embedding struct {
		Pair[int, bool]
		array [P]int
	}
)

func main() {
	// CHECK: 6 true text 2
	println(len(Product{}), Pointer[*int]{}.p == nil, Union[string]{"text"}.p, len(Embedding{}.array))

	inner := make(chan int, 1)
	outer := make(chan (<-chan int), 1)
	inner <- 7
	outer <- inner
	// CHECK: 7
	println(<-<-(<-chan <-chan int)(outer))

	// CHECK: literal in a header
	if (Product{}) == [...]int{5: 0} {
		println("literal in a header")
	}
}
