// Callers, Caller, FuncForPC and Stack see every call once, whether or not it was inlined, and see no wrapper.
// RUN: %gort run %s 2>&1 | FileCheck %s
package main

import "runtime"

type probe struct{}

func (probe) list() {
	locations := make([]uintptr, 16)
	frames := runtime.CallersFrames(locations[:runtime.Callers(0, locations)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		println(frame.Function)
	}
}

func generic[T any](f func()) { f() }

func where() (string, int) {
	pc, _, line, _ := runtime.Caller(1)
	return runtime.FuncForPC(pc).Name(), line
}

func recurse(depth int) string {
	if depth > 0 {
		return recurse(depth - 1)
	}
	buffer := make([]byte, 1<<16)
	return string(buffer[:runtime.Stack(buffer, false)])
}

func main() {
	// CHECK:      runtime.Callers
	// CHECK-NEXT: main.probe.list
	// CHECK-NEXT: main.generic[...]
	// CHECK-NEXT: main.main
	// CHECK-NEXT: runtime.main
	// CHECK-NEXT: runtime.goexit
	generic[int](probe{}.list)

	// CHECK-NEXT: main.main [[#@LINE+1]]
	name, line := where()
	println(name, line)

	// CHECK-NEXT: past the bottom false
	_, _, _, ok := runtime.Caller(3)
	println("past the bottom", ok)

	// CHECK-NEXT: goroutine 1 [running]:
	// CHECK-NEXT: main.recurse(
	// CHECK:      ...102 frames elided...
	// CHECK:      main.main(
	// CHECK-NEXT: callers.go:[[#@LINE+1]]
	println(recurse(200))
}
