// A summary says after how many dereferences each parameter gets to the heap, a result or a callback.
// RUN: %gort build -gcflags=-m %s 2>&1 | FileCheck %s
package p

import "syscall"

var global *int

type buffer struct{ rest []*int }

// CHECK: :[[#@LINE+1]]:13: leaking param: p{{$}}
func stored(p *int) { global = p }

// CHECK: :[[#@LINE+1]]:13: leaking param content: p
func loaded(p **int) { global = *p }

// CHECK: :[[#@LINE+2]]:14: leaking param: a to result 1 level=0
// CHECK: :[[#@LINE+1]]:22: leaking param: b to result 0 level=1
func swapped(a *int, b **int) (*int, *int) { return *b, a }

// CHECK: :[[#@LINE+1]]:7: b does not escape
func (b *buffer) advance() { b.rest = b.rest[1:] }

// CHECK: :[[#@LINE+1]]:11: p does not escape
func even(p *int) bool { return *p == 0 || odd(p) }
func odd(p *int) bool  { return *p != 0 && even(p) }

// CHECK: :[[#@LINE+1]]:12: leaking param: p to callbacks level=0
func apply(p *int, f func(*int)) { f(p) }

// CHECK: :[[#@LINE+2]]:14: kept does not escape
// CHECK: :[[#@LINE+1]]:20: leaking param: lost{{$}}
func applied(kept, lost *int) {
	apply(kept, func(p *int) { *p++ })
	apply(lost, stored)
}

// CHECK: :[[#@LINE+1]]:19: leaking param: p{{$}}
func swapCallback(p *int, f func(*int)) {
	if *p > 0 {
		swapCallback(p, stored)
	}
	f(p)
}

// CHECK: :[[#@LINE+1]]:21: leaking param: v to result 0 level=0
func generic[T any](v T) T { return v }

// The kernel may be handed a stack buffer, but not one that holds stack addresses.
// CHECK: :[[#@LINE+1]]:11: leaking param content: b
func read(b []byte) { syscall.Read(0, b) }
