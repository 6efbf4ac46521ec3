// Package time's calls reach addtimer, deltimer and modtimer. A debugger reports each arrival.
// RUN: %gort build -o %t %s
// RUN: env GOMAXPROCS=1 gdb -nx -batch -x %S/Inputs/calls.gdb %t 2>&1 | FileCheck %s
package main

import (
	"runtime"
	"time"
)

func main() {
	// CHECK-LABEL: {{^}}Sleep
	// CHECK-NEXT: heap: addtimer
	println("Sleep")
	time.Sleep(time.Millisecond)

	// CHECK-LABEL: {{^}}AfterFunc
	// CHECK-NEXT: abi: gort_addtimer
	// CHECK-NEXT: heap: addtimer
	println("AfterFunc")
	call := time.AfterFunc(time.Hour, func() {})

	// CHECK-LABEL: {{^}}Reset
	// CHECK-NEXT: abi: gort_modtimer
	// CHECK-NEXT: heap: modtimer
	println("Reset")
	call.Reset(time.Minute)

	// CHECK-LABEL: {{^}}Stop
	// CHECK-NEXT: abi: gort_deltimer
	// CHECK-NEXT: heap: deltimer
	println("Stop")
	call.Stop()

	// A channel timer enters a heap when somebody waits for it.
	// CHECK-LABEL: {{^}}NewTimer
	// CHECK-NEXT: abi: gort_addtimer
	// CHECK-NEXT: receive
	// CHECK-NEXT: heap: modtimer
	println("NewTimer")
	timer := time.NewTimer(time.Hour)
	println("receive")
	go func() { <-timer.C }()
	runtime.Gosched()

	// CHECK-LABEL: {{^}}Reset of a channel timer
	// CHECK-NEXT: abi: gort_modtimer
	// CHECK-NEXT: heap: modtimer
	println("Reset of a channel timer")
	timer.Reset(time.Minute)

	// CHECK-LABEL: {{^}}Stop of a channel timer
	// CHECK-NEXT: abi: gort_deltimer
	// CHECK-NEXT: heap: deltimer
	println("Stop of a channel timer")
	timer.Stop()
}
