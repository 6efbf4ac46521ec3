// A go statement becomes gort_newproc, with its arguments and captures in a record that needs no allocation.
// RUN: %gort build -emit=llvm -o - %s | FileCheck %s
package main

//go:noinline
func f(n int, text string) { println(n, text) }

// CHECK-LABEL: define {{.*}} @main.start(
// CHECK-NOT: @gort_{{new(object|array)|alloc}}
// CHECK: call void @gort_newproc(ptr {{.*}}@main.start.gowrap1, ptr {{.*}}, i64 24)
// CHECK-NOT: @gort_{{new(object|array)|alloc}}
// CHECK: call void @gort_newproc(ptr {{.*}}@main.start.gowrap2, ptr {{.*}}, i64 8)
// CHECK: ret void
//
//go:noinline
func start(n int) {
	go f(n, "text")
	go func() { f(n, "") }()
}

func main() { start(1) }
