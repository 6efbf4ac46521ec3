// A timer's channel hides its buffer and forgets a stale tick, unless GODEBUG asks for Go 1.22's behaviour.
// RUN: %gort build -o %t %s
// RUN: %t 2>&1 | FileCheck %s --check-prefix=NEW
// RUN: env GODEBUG=asynctimerchan=1 %t 2>&1 | FileCheck %s --check-prefix=OLD
package main

import "time"

func main() {
	timer := time.NewTimer(time.Nanosecond)
	for cap(timer.C) == 1 && len(timer.C) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(time.Millisecond)
	// NEW: capacity 0 stopped true
	// OLD: capacity 1 stopped false
	println("capacity", cap(timer.C), "stopped", timer.Stop())
	select {
	case <-timer.C:
		println("stale tick") // OLD-NEXT: stale tick
	default:
		println("nothing") // NEW-NEXT: nothing
	}
}
