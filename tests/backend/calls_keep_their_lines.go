// Equal calls on different lines are never merged, a last call keeps its caller's frame, and inlined frames show.
// RUN: %gort run %s 2>&1 | FileCheck %s
// RUN: %gort run -gcflags=-N %s 2>&1 | FileCheck %s
package main

import "runtime"

//go:noinline
func where(skip int) {
	pc, _, line, _ := runtime.Caller(skip)
	println(runtime.FuncForPC(pc).Name(), line)
}

func inlined(skip int) { where(skip) }

//go:noinline
func choose(first bool) {
	if first {
		// CHECK: main.choose [[#@LINE+1]]
		where(1)
	} else {
		// CHECK: main.choose [[#@LINE+1]]
		where(1)
	}
}

func main() {
	choose(true)
	choose(false)
	// CHECK: main.inlined 14
	inlined(1)
	// CHECK: main.main [[#@LINE+1]]
	inlined(2)
}
