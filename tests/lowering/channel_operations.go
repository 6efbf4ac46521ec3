// Channel operations call the C ABI directly, and a select with one case and a default needs no case list.
// RUN: %gort build -emit=llvm -o - %s | FileCheck %s
package main

// CHECK-LABEL: define {{.*}} @main.relay(
// CHECK: @gort_chan_recv(
// CHECK: @gort_chan_send(
func relay(from, to chan int) { to <- <-from }

// CHECK-LABEL: define {{.*}} @main.offer(
// CHECK-NOT: @gort_select
// CHECK: @gort_chan_try_send(
func offer(to chan int) {
	select {
	case to <- 1:
	default:
	}
}

// CHECK-LABEL: define {{.*}} @main.either(
// CHECK: @gort_select(ptr {{.*}}, i64 2, i8 {{.*}}1)
func either(a, b chan int) {
	select {
	case <-a:
	case <-b:
	}
}

func main() {}
