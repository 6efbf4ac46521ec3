// Recovering a panic that a deferred call raised during Goexit does not bring the goroutine back.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

import "runtime"

func leave() {
	// CHECK:      during Goexit true
	// CHECK-NEXT: recovered late
	defer func() { println("recovered", recover().(string)) }()
	defer panic("late")
	defer func() { println("during Goexit", recover() == nil) }()
	runtime.Goexit()
}

func main() {
	done := make(chan bool)
	go func() {
		defer close(done)
		leave()
		println("resumed")
	}()
	<-done
	// CHECK-NEXT: ended
	println("ended")
}
