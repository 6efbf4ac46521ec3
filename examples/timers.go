// A tour of Go's timers. Run it with: ./dev run examples/timers.go
package main

import (
	"fmt"
	"time"
)

const beat = 10 * time.Millisecond

func main() {
	start := time.Now()
	time.Sleep(beat)
	fmt.Println("Sleep: slept long enough:", time.Since(start) >= beat)

	timer := time.NewTimer(beat)
	<-timer.C
	fmt.Println("NewTimer: fired")

	called := make(chan string)
	time.AfterFunc(beat, func() { called <- "AfterFunc: called in its own goroutine" })
	fmt.Println(<-called)

	timer = time.NewTimer(time.Hour)
	fmt.Println("Stop: was pending:", timer.Stop())

	timer.Reset(beat)
	<-timer.C
	fmt.Println("Reset: fired after all")

	ticker := time.NewTicker(beat)
	for tick := 1; tick <= 3; tick++ {
		<-ticker.C
		fmt.Println("Ticker: tick", tick)
	}
	ticker.Stop()

	select {
	case <-called:
	case <-time.After(beat):
		fmt.Println("After: gave up waiting")
	}
}
