// Channels and locks in the shapes that applications give them. The optional argument scales the work.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

var scale = 1.0

func main() {
	if len(os.Args) > 1 {
		scale, _ = strconv.ParseFloat(os.Args[1], 64)
	}
	fmt.Println("check",
		measure("large_elements", 300_000, largeElements),
		measure("large_with_pointers", 300_000, largeWithPointers),
		measure("request_and_reply", 200_000, requestAndReply),
		measure("cancellable_stages", 100_000, cancellableStages),
		measure("fan_in_1000", 500_000, fanIn),
		measure("select_of_8", 300_000, wideSelect),
		measure("broadcast", 300_000, broadcast),
		measure("semaphore", 300_000, semaphore),
		measure("read_write_lock", 2_000_000, readWriteLock),
		measure("condition_queue", 500_000, conditionQueue),
		measure("striped_locks", 2_000_000, stripedLocks))
}

func measure(name string, operations int, shape func(n int) int) int {
	n := 1000 * max(1, int(float64(operations)*scale/1000))
	start := time.Now()
	check := shape(n)
	fmt.Printf("metric %s %.1f ns/op\n", name, float64(time.Since(start))/float64(n))
	return check
}

func parallel(goroutines int, body func(id int)) {
	var group sync.WaitGroup
	for id := range goroutines {
		group.Go(func() { body(id) })
	}
	group.Wait()
}

// produce sends n values from several goroutines, and closes the channel.
func produce[T any](n, goroutines, capacity int, value func(i int) T) <-chan T {
	out := make(chan T, capacity)
	go func() {
		parallel(goroutines, func(int) {
			for i := range n / goroutines {
				out <- value(i)
			}
		})
		close(out)
	}()
	return out
}

func largeElements(n int) (sum int) {
	for block := range produce(n, 2, 4, func(i int) [128]int { return [128]int{127: i} }) {
		sum += block[127]
	}
	return sum
}

func largeWithPointers(n int) (sum int) {
	type event struct {
		topic, source string
		fields        [20]int
	}
	for e := range produce(n, 1, 0, func(i int) event { return event{"topic", "source", [20]int{i}} }) {
		sum += len(e.topic) + e.fields[0]
	}
	return sum
}

func requestAndReply(n int) (served int) {
	requests := make(chan chan int, 16)
	go func() {
		parallel(50, func(int) {
			for range n / 50 {
				reply := make(chan int, 1)
				requests <- reply
				<-reply
			}
		})
		close(requests)
	}()
	for reply := range requests {
		served++
		reply <- served
	}
	return served
}

func cancellableStages(n int) (sum int) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	tail := produce(n, 1, 0, func(i int) int { return i })
	for range 4 {
		in, out := tail, make(chan int)
		go func() {
			defer close(out)
			for v := range in {
				select {
				case out <- v + 1:
				case <-ctx.Done():
					return
				}
			}
		}()
		tail = out
	}
	for v := range tail {
		sum += v
	}
	return sum
}

func fanIn(n int) (sum int) {
	for v := range produce(n, 1000, 0, func(i int) int { return i }) {
		sum += v
	}
	return sum
}

func wideSelect(n int) (received int) {
	var c [8]chan string
	for i := range c {
		c[i] = make(chan string)
	}
	go func() {
		for i := range n {
			c[i*5%8] <- "x"
		}
	}()
	for received < n {
		var s string
		select {
		case s = <-c[0]:
		case s = <-c[1]:
		case s = <-c[2]:
		case s = <-c[3]:
		case s = <-c[4]:
		case s = <-c[5]:
		case s = <-c[6]:
		case s = <-c[7]:
		}
		received += len(s)
	}
	return received
}

func broadcast(n int) (rounds int) {
	const listeners = 500
	gates := make([]chan struct{}, n/listeners)
	for i := range gates {
		gates[i] = make(chan struct{})
	}
	var heard sync.WaitGroup
	for range listeners {
		go func() {
			for _, gate := range gates {
				<-gate
				heard.Done()
			}
		}()
	}
	for _, gate := range gates {
		heard.Add(listeners)
		close(gate)
		heard.Wait()
		rounds++
	}
	return rounds
}

func semaphore(n int) int {
	slots, results := make(chan struct{}, 32), make([]int, n)
	var group sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		group.Go(func() {
			results[i] = i * i
			<-slots
		})
	}
	group.Wait()
	return results[n-1]
}

func readWriteLock(n int) int {
	var lock sync.RWMutex
	table := map[int]int{}
	parallel(20, func(id int) {
		for i := range n / 20 {
			if i%50 == 0 {
				lock.Lock()
				table[i%1000]++
				lock.Unlock()
			} else {
				lock.RLock()
				id += table[i%1000]
				lock.RUnlock()
			}
		}
	})
	return table[0]
}

func conditionQueue(n int) (taken int) {
	var lock sync.Mutex
	notEmpty, notFull, queued := sync.NewCond(&lock), sync.NewCond(&lock), 0
	parallel(8, func(id int) {
		for range n / 4 {
			lock.Lock()
			if id < 4 {
				for queued == 16 {
					notFull.Wait()
				}
				queued++
				notEmpty.Signal()
			} else {
				for queued == 0 {
					notEmpty.Wait()
				}
				queued--
				taken++
				notFull.Signal()
			}
			lock.Unlock()
		}
	})
	return taken
}

func stripedLocks(n int) (sum int) {
	var stripes [16]struct {
		sync.Mutex
		count int
		_     [48]byte
	}
	parallel(100, func(id int) {
		for i := range n / 100 {
			stripe := &stripes[(id+i*7)%len(stripes)]
			stripe.Lock()
			stripe.count += i
			stripe.Unlock()
		}
	})
	for i := range stripes {
		sum += stripes[i].count
	}
	return sum
}
