// The seed alone decides the order of goroutines, of select and of maps; and a day's sleep takes no time.
// RUN: %gort build -o %t %s
// RUN: env GORTSIM=7 %t > %t.first
// RUN: env GORTSIM=7 GOMAXPROCS=8 %t | diff - %t.first
// RUN: env GORTSIM=8 %t > %t.other
// RUN: not diff %t.first %t.other
// RUN: FileCheck %s < %t.first
// RUN: env GORTSIM=seven not %t 2>&1 | FileCheck --check-prefix=BAD %s
// BAD: GORTSIM must be a seed
package main

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// Nothing but atomic operations lets another goroutine in, and the sum lives in a vector register across them.
func takeTickets(next *atomic.Int64) (tickets []int64, sum float64) {
	for i := range 20 {
		tickets = append(tickets, next.Add(1))
		sum += float64(i) / 2
	}
	return tickets, sum
}

func main() {
	var next atomic.Int64
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { fmt.Println(takeTickets(&next)) })
	}
	group.Wait()
	// CHECK-COUNT-3: ] 95{{$}}

	closed := make(chan int)
	close(closed)
	for key := range map[int]bool{1: true, 2: true, 3: true, 4: true} {
		select {
		case <-closed:
			fmt.Println(key, "left", rand.Int())
		case <-closed:
			fmt.Println(key, "right", rand.Int())
		}
	}

	var ready atomic.Bool
	time.AfterFunc(time.Millisecond, func() { ready.Store(true) })
	for !ready.Load() {
	}

	start := time.Now()
	time.Sleep(24 * time.Hour)
	// CHECK: slept 24h0m0s
	fmt.Println("slept", time.Since(start).Round(time.Second))
}
