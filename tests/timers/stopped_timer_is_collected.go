// A stopped timer lingers in its heap, but not so long as to keep what its function refers to.
// RUN: %gort run %s 2>&1 | FileCheck %s
// CHECK: freed true
package main

import (
	"runtime"
	"time"
	"weak"
)

func main() {
	defer time.AfterFunc(time.Minute, func() {}).Stop()
	var timers []*time.Timer
	var targets []weak.Pointer[[64]int]
	for range 1000 {
		target := new([64]int)
		targets = append(targets, weak.Make(target))
		timers = append(timers, time.AfterFunc(time.Hour, func() { target[0]++ }))
	}
	for _, timer := range timers {
		timer.Stop()
	}
	clear(timers)
	runtime.GC()
	runtime.GC()
	freed := 0
	for _, target := range targets {
		if target.Value() == nil {
			freed++
		}
	}
	// A stale word on the stack may keep a few.
	println("freed", freed > 900)
}
