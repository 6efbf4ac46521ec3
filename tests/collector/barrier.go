// A pointer store gets a barrier unless it goes to the stack or is the first to a word of a new object.
// RUN: %gort build -emit=llvm-final -o - %s | FileCheck %s
package main

type node struct {
	left, right *node
	count       int
}

var global *node

// CHECK-LABEL: define {{.*}}@main.overwrite(
// CHECK: asm sideeffect "cmpb $$0, gort_gc_marking{{.*}}gort_shade_r11
// CHECK-NOT: gort_gc_marking
// CHECK: ret void
func overwrite(n, child *node) {
	n.left = child
	n.count++
}

// CHECK-LABEL: define {{.*}}@main.initialise(
// CHECK-NOT: gort_gc_marking
// CHECK: ret ptr
func initialise(left, right *node) *node {
	n := &node{left: left}
	if right != nil {
		n.right = right
	}
	return n
}

// Another goroutine may have stored into an object that has been published.
// CHECK-LABEL: define {{.*}}@main.publishFirst(
// CHECK: gort_gc_marking{{.*}}@main.global
// CHECK: gort_gc_marking
// CHECK: ret void
func publishFirst(child *node) {
	n := new(node)
	global = n
	opaque(nil)
	n.left = child
}

// The second time round, the word is not null.
// CHECK-LABEL: define {{.*}}@main.storeInLoop(
// CHECK: gort_gc_marking
func storeInLoop(next func(*node) *node) *node {
	n := new(node)
	for n.left == nil || n.left.count > 0 {
		n.left = next(n.left)
	}
	return n
}

// CHECK-LABEL: define {{.*}}@main.onStack(
// CHECK-NOT: gort_gc_marking
// CHECK: ret ptr
func onStack(n *node, i, j uint) *node {
	var nodes [8]*node
	nodes[i%8] = n
	return nodes[j%8]
}

// LLVM may turn this loop into one copy, which must still have a barrier.
// CHECK-LABEL: define {{.*}}@main.shift(
// CHECK: {{gort_gc_marking|gort_memmove_pointers}}
func shift(to *[1000]*node) {
	from := source()
	for i := range to {
		to[i] = from[i]
	}
}

//go:noinline
func source() *[1000]*node { return &[1000]*node{1: global} }

var opaque func(*node)

var keep = []any{overwrite, initialise, publishFirst, storeInLoop, onStack, shift}

func main() { println(len(keep)) }
