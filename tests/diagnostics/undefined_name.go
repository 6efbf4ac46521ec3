// A misspelt name is reported once, where it is used, with the nearest name in scope.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

func f() {
	total := 1
	// CHECK: :[[#@LINE+2]]:9: error: undefined: totl
	// CHECK: note: did you mean total?
	sum := totl + total
	println(sum + "text")
}
