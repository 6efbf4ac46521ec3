// A copy of a value with pointers needs the runtime only if it is long and may overwrite pointers in the heap.
// RUN: %gort build -emit=llvm-final -o - %s | FileCheck %s
package main

type wide struct{ names [12]string }

// CHECK-LABEL: define {{.*}}@main.toStack(
// CHECK-NOT: gort_typed
// CHECK: ret
func toStack(from *wide, i uint) int {
	local := *from
	from.names[0] = ""
	return len(local.names[i%12])
}

// CHECK-LABEL: define {{.*}}@main.toNewObject(
// CHECK-NOT: gort_typed
// CHECK: ret
func toNewObject(from *wide) *wide {
	to := new(wide)
	*to = *from
	return to
}

// CHECK-LABEL: define {{.*}}@main.toHeap(
// CHECK: @gort_typedmemmove(
func toHeap(to, from *wide) { *to = *from }

var keep = []any{toStack, toNewObject, toHeap}

func main() { println(len(keep)) }
