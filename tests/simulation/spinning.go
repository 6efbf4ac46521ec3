// A goroutine that spins for ever is reported with its place, whether or not the loop synchronises.
// RUN: %gort build -o %t %s
// RUN: env GORTSIM=1 GODEBUG=simspin=1 not %t empty 2>&1 | FileCheck %s
// RUN: env GORTSIM=1 GODEBUG=simspin=1 not %t atomic 2>&1 | FileCheck %s
// RUN: env GORTSIM=1 GODEBUG=simspin=1 not %t select 2>&1 | FileCheck %s
// CHECK: fatal error: goroutine spins in simulation
// CHECK: spinning.go:
package main

import (
	"os"
	"sync/atomic"
)

var flag atomic.Bool

func main() {
	switch never := make(chan int); os.Args[1] {
	case "empty":
		for {
		}
	case "atomic":
		for !flag.Load() {
		}
	case "select":
		for {
			select {
			case <-never:
			default:
			}
		}
	}
}
