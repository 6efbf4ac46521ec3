// Operands must match, and the operator must be defined on them.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

type holder struct{ items []int }

func f(i int, j int64, s []int, h holder, send chan<- int) {
	// CHECK: :[[#@LINE+1]]:6: error: invalid operation: i + j (mismatched types int and int64)
	_ = i + j
	// CHECK: :[[#@LINE+1]]:6: error: invalid operation: s == s (slice can only be compared to nil)
	_ = s == s
	_ = s == nil
	// CHECK: :[[#@LINE+1]]:6: error: invalid operation: h == h (struct containing []int cannot be compared)
	_ = h == h
	// CHECK: :[[#@LINE+1]]:7: error: invalid operation: operator ! not defined on i (variable of type int)
	_ = !i
	// CHECK: :[[#@LINE+1]]:8: error: invalid operation: cannot receive from send-only channel send (variable of type
	_ = <-send
	// CHECK: :[[#@LINE+1]]:7: error: invalid operation: cannot take address of len(s) (value of type int)
	_ = &len(s)
	// CHECK: :[[#@LINE+1]]:2: error: i == 1 (untyped bool value) is not used
	i == 1
}
