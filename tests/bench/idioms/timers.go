// Timers in the shapes that applications give them. The optional argument scales the work.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var scale = 1.0

func main() {
	if len(os.Args) > 1 {
		scale, _ = strconv.ParseFloat(os.Args[1], 64)
	}
	fmt.Println("check",
		measure("idle_timeout", 300_000, wallClock, idleTimeout),
		measure("call_with_deadline", 100_000, wallClock, callWithDeadline),
		measure("debounce", 1_000_000, wallClock, debounce),
		measure("expiring_cache", 500_000, wallClock, expiringCache),
		measure("due_at_once", 300_000, wallClock, dueAtOnce),
		measure("heartbeats_cpu", 200_000, cpuClock, heartbeats),
		measure("timeouts_cpu", 200_000, cpuClock, timeoutsThatFire))
}

var started = time.Now()

func wallClock() time.Duration { return time.Since(started) }

func cpuClock() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func measure(name string, operations int, clock func() time.Duration, shape func(n int) int64) int64 {
	n := 10_000 * max(1, int(float64(operations)*scale/10_000))
	start := clock()
	check := shape(n)
	fmt.Printf("metric %s %.1f ns/op\n", name, float64(clock()-start)/float64(n))
	return check
}

// parallel gives each goroutine its share of n, and sums what they return.
func parallel(n, goroutines int, body func(id, share int) int) int64 {
	var group sync.WaitGroup
	var sum atomic.Int64
	for id := range goroutines {
		group.Go(func() { sum.Add(int64(body(id, n/goroutines))) })
	}
	group.Wait()
	return sum.Load()
}

func idleTimeout(n int) int64 {
	return parallel(n, 1000, func(_, share int) (received int) {
		messages, idle := make(chan int), time.NewTimer(time.Minute)
		go func() {
			for range share {
				messages <- 1
			}
		}()
		for received < share {
			idle.Reset(time.Minute)
			select {
			case v := <-messages:
				received += v
			case <-idle.C:
				panic("idle")
			}
		}
		return received
	})
}

func callWithDeadline(n int) int64 {
	return parallel(n, 100, func(_, share int) (answered int) {
		for range share {
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			answer := make(chan int, 1)
			go func() { answer <- 1 }()
			select {
			case v := <-answer:
				answered += v
			case <-ctx.Done():
			}
			cancel()
		}
		return answered
	})
}

func debounce(n int) int64 {
	return parallel(n, 10, func(_, share int) (pending int) {
		save := time.AfterFunc(time.Minute, func() { panic("saved") })
		defer save.Stop()
		for i := range share {
			if save.Reset(time.Minute << (i % 2)) {
				pending++
			}
		}
		return pending
	})
}

func expiringCache(n int) int64 {
	return parallel(n, 4, func(id, share int) (replaced int) {
		entries, key := make([]*time.Timer, 20_000), uint32(id)
		for range share {
			key = key*1664525 + 1013904223
			entry := &entries[int(key>>8)%len(entries)]
			if *entry != nil && (*entry).Stop() {
				replaced++
			}
			*entry = time.AfterFunc(time.Hour+time.Duration(key), func() { panic("expired") })
		}
		for _, entry := range entries {
			if entry != nil {
				entry.Stop()
			}
		}
		return replaced
	})
}

func dueAtOnce(n int) int64 {
	return parallel(n, 10, func(_, share int) int {
		done := make(chan struct{})
		for range share {
			time.AfterFunc(0, func() { done <- struct{}{} })
			<-done
		}
		return share
	})
}

func heartbeats(n int) int64 {
	return parallel(n, 10_000, func(id, share int) int {
		ticker := time.NewTicker(10*time.Millisecond + time.Duration(id)*time.Microsecond)
		defer ticker.Stop()
		for range share {
			<-ticker.C
		}
		return share
	})
}

func timeoutsThatFire(n int) int64 {
	return parallel(n, 2000, func(id, share int) (timeouts int) {
		silent := make(chan int)
		for range share {
			select {
			case <-silent:
			case <-time.After(time.Millisecond + time.Duration(id)*time.Microsecond):
				timeouts++
			}
		}
		return timeouts
	})
}
