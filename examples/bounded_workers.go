// A buffered channel as a semaphore: 10,000 jobs, and never more than 100 goroutines at work.
// Watch the scheduler with: GODEBUG=schedtrace=20 ./dev run examples/bounded_workers.go
package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

func main() {
	slots := make(chan struct{}, 100)
	var finished atomic.Int64
	var workers sync.WaitGroup
	for range 10_000 {
		slots <- struct{}{}
		workers.Go(func() {
			time.Sleep(time.Millisecond)
			finished.Add(1)
			<-slots
		})
	}
	workers.Wait()
	fmt.Println("finished", finished.Load(), "jobs")
}
