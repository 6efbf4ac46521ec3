// The body of a range over a function stays on the stack if the iterator is known not to keep it, even across packages.
// RUN: %gort build -gcflags=-m %s 2>&1 | FileCheck %s
package p

import (
	"iter"
	"slices"
)

func known(values []int) (sum int) {
	// CHECK-NOT: moved to heap
	// CHECK: :[[#@LINE+1]]:2: loop body does not escape
	for v := range slices.Values(values) {
		sum += v
	}
	return
}

// CHECK: :[[#@LINE+1]]:37: moved to heap: sum
func unknown(values iter.Seq[int]) (sum int) {
	// CHECK: :[[#@LINE+1]]:2: loop body escapes to heap
	for v := range values {
		sum += v
	}
	return
}

func elsewhere(yield func() bool) { go yield() }

// CHECK: :[[#@LINE+1]]:25: leaking param: p{{$}}
func onAnotherGoroutine(p *int) *int {
	// CHECK: :[[#@LINE+1]]:2: loop body escapes to heap
	for range elsewhere {
		return p
	}
	return nil
}
