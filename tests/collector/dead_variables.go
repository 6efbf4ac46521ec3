// A variable keeps its object alive exactly as long as something can still read it.
// RUN: %gort run %s | FileCheck %s
// RUN: env GODEBUG=sharedhomes=2,gccheck=1 %gort run %s | FileCheck %s
package main

import (
	"fmt"
	"runtime"
	"unsafe"
	"weak"
)

type object struct{ words [25]int }

//go:noinline
func create() (*object, weak.Pointer[object]) {
	o := new(object)
	return o, weak.Make(o)
}

//go:noinline
func use(o *object) { o.words[0]++ }

func report(when string, w weak.Pointer[object]) {
	runtime.GC()
	fmt.Println(when, w.Value() != nil)
}

//go:noinline
func local() {
	o, w := create()
	report("before the last use", w) // CHECK: before the last use true
	use(o)
	report("after the last use", w) // CHECK: after the last use false
}

//go:noinline
func deferred() weak.Pointer[object] {
	o, w := create()
	defer use(o)
	report("with a call deferred", w) // CHECK: with a call deferred true
	return w
}

//go:noinline
func deferredBesideLoop() {
	o, w := create()
	held := [2]*object{o}
	defer func() { use(held[0]) }()
	for range 2 {
		defer report("behind calls deferred in a loop", w) // CHECK-COUNT-2: behind calls deferred in a loop true
	}
	held[1] = nil
}

//go:noinline
func throughPointer(variable **object, w weak.Pointer[object]) {
	report("while pointed to", w) // CHECK: while pointed to true
	use(*variable)
	report("no longer pointed to", w) // CHECK: no longer pointed to false
}

//go:noinline
//go:uintptrescapes
func asIntegers(w weak.Pointer[object], addresses ...uintptr) {
	report("passed as an integer", w) // CHECK: passed as an integer true
}

func parked() {
	objects, done := make(chan *object), make(chan bool)
	go func() {
		for o := range objects {
			use(o)
			done <- true
		}
	}()
	o, w := create()
	objects <- o
	<-done
	report("after a worker is done with it", w) // CHECK: after a worker is done with it false
}

func main() {
	local()
	deferred()
	deferredBesideLoop()
	o, w := create()
	throughPointer(&o, w)
	o, w = create()
	asIntegers(w, uintptr(unsafe.Pointer(o)))
	parked()
}
