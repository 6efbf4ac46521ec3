// A compiler directive must stand on a line of its own, before the kind of declaration that it is for.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:3: error: misplaced compiler directive
//go:noinline
var v int

//go:generate anywhere
type T int

// CHECK: :[[#@LINE+1]]:15: error: misplaced compiler directive
func f() {} //go:noinline

// CHECK: :[[#@LINE+1]]:3: error: //go:linkname only allowed in Go files that import "unsafe"
//go:linkname g p.other
func g() {}
