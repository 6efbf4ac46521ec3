// GORTTRACE gives valid JSON with a track for each P and every kind of event, and scheddetail lists Ps, Ms and Gs.
// RUN: %gort build -o %t %s
// RUN: env GORTTRACE=%t.json GOMAXPROCS=2 %t
// RUN: %python %S/Inputs/summarise_trace.py %t.json | FileCheck %s
// CHECK-DAG: track P0
// CHECK-DAG: track P1
// CHECK-DAG: slice G go main.compute
// CHECK-DAG: slice GC
// CHECK-DAG: instant preempt goroutine
// CHECK-DAG: instant steal from
// CHECK-DAG: instant hand-off
// CHECK-DAG: instant timer late
//
// RUN: env GODEBUG=schedtrace=10,scheddetail=1 %t 2>&1 | FileCheck --check-prefix=DETAIL %s
// DETAIL: SCHED {{[0-9]+}}ms: gomaxprocs=
// DETAIL: P0: status=
// DETAIL: M{{[0-9]+}}: curg=
// DETAIL: G1: status=4(sleep)
package main

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
)

var stop atomic.Bool

func compute() {
	for !stop.Load() {
	}
}

// On a loaded machine, preemption can come before the thief does.
func leaveWorkToSteal() {
	for range 20 {
		var ran atomic.Bool
		go ran.Store(true)
		for !ran.Load() {
		}
	}
}

func main() {
	leaveWorkToSteal()
	for range 4 {
		go compute()
	}
	time.Sleep(100 * time.Millisecond)
	for syscall.Nanosleep(&syscall.Timespec{Nsec: 100e6}, nil) == syscall.EINTR {
	}
	stop.Store(true)
	runtime.GC()
}
