// The scheduler under loads shaped like applications: deep parks, small and huge populations, uneven and
// fine-grained parallel work, system calls and wired threads.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	scale = 1.0
	check atomic.Int64
)

// below runs f under about kb kilobytes of frames.
//
//go:noinline
func below(kb int, f func()) byte {
	var frame [960]byte
	frame[kb%len(frame)] = byte(kb)
	if kb > 1 {
		frame[0] += below(kb-1, f)
	} else {
		f()
	}
	return frame[int(frame[0])]
}

// work takes about a nanosecond a step.
func work(steps int) {
	x := uint64(steps)
	for range steps {
		x = x*6364136223846793005 + 1442695040888963407
		x ^= x >> 33
	}
	if x == 1 {
		check.Add(1)
	}
}

// sessions has n goroutines, each parked kb deep, answer requests that arrive in a scattered order.
func sessions(n, kb int) func(int) {
	return func(ops int) {
		inboxes, replies := make([]chan int, n), make(chan int, 64)
		var wg sync.WaitGroup
		for i := range inboxes {
			inboxes[i] = make(chan int, 1)
			wg.Go(func() {
				below(kb, func() {
					for v := range inboxes[i] {
						replies <- v + 1
					}
				})
			})
		}
		go func() {
			for op := range ops {
				inboxes[op*7919%n] <- op
			}
		}()
		for range ops {
			check.Add(int64(<-replies))
		}
		for _, inbox := range inboxes {
			close(inbox)
		}
		wg.Wait()
	}
}

func forkJoin(tasks int, steps func(task int) int) func(int) {
	return func(ops int) {
		for op := range ops {
			var wg sync.WaitGroup
			for task := range tasks {
				wg.Go(func() { work(steps(op + task)) })
			}
			wg.Wait()
		}
	}
}

func yielders(n int) func(int) {
	return func(ops int) {
		var wg sync.WaitGroup
		for range n {
			wg.Go(func() {
				for range ops/n + 1 {
					runtime.Gosched()
				}
			})
		}
		wg.Wait()
	}
}

func poolAmongIdlers(ops int) {
	quit, jobs := make(chan struct{}), make(chan int, 16)
	var idlers, workers sync.WaitGroup
	for range ops / 2 {
		idlers.Go(func() { <-quit })
	}
	for range 8 {
		workers.Go(func() {
			for steps := range jobs {
				work(steps)
			}
		})
	}
	for range ops {
		jobs <- 300
	}
	close(jobs)
	workers.Wait()
	close(quit)
	idlers.Wait()
}

// stages is a pipeline whose stages each compute for about 10 µs an item, so it gains only by running in parallel.
func stages(ops int) {
	first := make(chan int)
	in := first
	for range 3 {
		out := make(chan int)
		go func(in <-chan int) {
			for v := range in {
				work(6000)
				out <- v
			}
			close(out)
		}(in)
		in = out
	}
	go func() {
		for op := range ops {
			first <- op
		}
		close(first)
	}()
	for v := range in {
		check.Add(int64(v))
	}
}

func callAndWait(ops int) {
	result := make(chan int)
	for op := range ops {
		go func() { result <- op }()
		check.Add(int64(<-result))
	}
}

func wiredServer(ops int) {
	requests, replies := make(chan int), make(chan int)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for v := range requests {
			replies <- v
		}
	}()
	for op := range ops {
		requests <- op
		check.Add(int64(<-replies))
	}
	close(requests)
}

func quickCalls(ops int) {
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range ops / 4 {
				syscall.Close(-1)
			}
		})
	}
	wg.Wait()
}

func goroutinePerBlockingCall(ops int) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, 32)
	for range ops {
		slots <- struct{}{}
		wg.Go(func() {
			pause := syscall.NsecToTimespec(200_000)
			syscall.Nanosleep(&pause, nil)
			<-slots
		})
	}
	wg.Wait()
}

func main() {
	if len(os.Args) > 1 {
		scale, _ = strconv.ParseFloat(os.Args[1], 64)
	}
	for _, shape := range []struct {
		name string
		ops  int
		run  func(ops int)
	}{
		{"sessions_10", 300_000, sessions(10, 1)},
		{"sessions_1k_2kb", 300_000, sessions(1000, 2)},
		{"sessions_20k_2kb", 300_000, sessions(20_000, 2)},
		{"sessions_5k_8kb", 300_000, sessions(5000, 8)},
		{"fork_join_tiny", 20_000, forkJoin(8, func(int) int { return 100 })},
		{"fork_join_20us", 1000, forkJoin(4, func(int) int { return 12_000 })},
		{"fork_join_uneven", 300, forkJoin(64, func(task int) int { return 20 << (task % 11) })},
		{"yield_10", 1_000_000, yielders(10)},
		{"yield_100k", 1_000_000, yielders(100_000)},
		{"pool_among_idlers", 200_000, poolAmongIdlers},
		{"stages", 3000, stages},
		{"call_and_wait", 300_000, callAndWait},
		{"wired_server", 5000, wiredServer},
		{"quick_calls", 500_000, quickCalls},
		{"blocking_calls", 2000, goroutinePerBlockingCall},
	} {
		if len(os.Args) > 2 && os.Args[2] != shape.name {
			continue
		}
		ops := int(float64(shape.ops)*scale) + 1
		start := time.Now()
		shape.run(ops)
		fmt.Printf("metric %s %.1f ns/op\n", shape.name, float64(time.Since(start))/float64(ops))
	}
	fmt.Println("check", check.Load())
}
