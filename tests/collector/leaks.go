// The leak report names the goroutines that can never wake, and no others.
// RUN: %gort build -o %t %s
// RUN: env GODEBUG=leaks=1 %t 2>&1 | FileCheck %s --implicit-check-not=main.alive
// RUN: env GODEBUG=leaks=2 not %t
// RUN: %t 2>&1 | count 0
package main

import (
	"runtime"
	"sync"
	"time"
)

// CHECK: leaked goroutines, which can never wake:
// CHECK-DAG: leaks.go:[[#@LINE+1]]
func abandonedSender(out chan int) { out <- 1 }

// CHECK-DAG: [sync.Mutex.Lock]
func lockedTwice(lock *sync.Mutex) {
	lock.Lock()
	lock.Lock()
}

// CHECK-DAG: [select]
func waitsForItsPeer(a, b chan int) {
	select {
	case <-a:
	case <-b:
	}
}

var requests = make(chan chan int)

func aliveOnGlobal(next chan int) { <-requests; next <- 1 }
func aliveBehindIt(in chan int)   { <-in }
func aliveOnTimer(never chan int) {
	select {
	case <-never:
	case <-time.After(time.Hour):
	}
}

// CHECK-DAG: created by main.start
//
//go:noinline
func start() {
	go abandonedSender(make(chan int))
	go lockedTwice(new(sync.Mutex))
	a, b := make(chan int), make(chan int)
	go waitsForItsPeer(a, b)
	go waitsForItsPeer(b, a)
	link := make(chan int)
	go aliveBehindIt(link)
	go aliveOnGlobal(link)
	go aliveOnTimer(make(chan int))
}

// CHECK: found 4 leaked goroutines
func main() {
	runtime.GOMAXPROCS(1)
	start()
	for range 100 {
		runtime.Gosched()
	}
}
