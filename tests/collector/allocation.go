// An allocation uses the cheapest call that its layout allows, or none.
// RUN: %gort build -emit=llvm-final -o - %s | FileCheck %s
package main

type cell struct {
	value int
	next  *cell
}

// CHECK: @gort.site.16.2 = {{.*}}{ i32 0, i32 16, i64 2 }

// CHECK-LABEL: define {{.*}}@main.small(
// CHECK: @gort_alloc_site(ptr {{.*}}@gort.site.16.2)
// CHECK-NOT: store
// CHECK: ret ptr
func small() *cell { return &cell{0, nil} }

// CHECK-LABEL: define {{.*}}@main.fixedArray(
// CHECK: @gort_alloc_site(ptr {{.*}}@gort.site.48.2a)
func fixedArray() []cell { return make([]cell, 3) }

// CHECK-LABEL: define {{.*}}@main.clone(
// CHECK: @gort_alloc_bytes_uncleared(
func clone(from []byte) []byte {
	to := make([]byte, len(from))
	copy(to, from)
	return to
}

// CHECK-LABEL: define {{.*}}@main.pad(
// CHECK-NOT: uncleared
// CHECK: ret
func pad(from []byte) []byte {
	to := make([]byte, len(from)+1)
	copy(to, from)
	return to
}

var keep = []any{small, fixedArray, clone, pad}

func main() { println(len(keep)) }
