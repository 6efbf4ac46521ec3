// A million actors, each woken twice, in a scattered order.
package main

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

func main() {
	inboxes := make([]chan int, scaled(1000000))
	states := make([]int, len(inboxes))
	var wg sync.WaitGroup
	start := time.Now()
	for i := range inboxes {
		inbox := make(chan int)
		inboxes[i] = inbox
		wg.Go(func() { states[i] = <-inbox + <-inbox })
	}
	for round := range 2 {
		for first := range 101 {
			for i := first; i < len(inboxes); i += 101 {
				inboxes[i] <- i + round
			}
		}
	}
	wg.Wait()
	sum := 0
	for _, s := range states {
		sum += s
	}
	report(start, len(inboxes), "actor", sum)
}

// report prints the check before it reads the clock, so no work can move past the reading.
func report(start time.Time, ops int, op string, check int) {
	fmt.Println("check", check)
	fmt.Printf("metric time %.3f ns/%s\n", float64(time.Since(start))/float64(ops), op)
}

// scaled multiplies n by the optional first argument.
func scaled(n int) int {
	if len(os.Args) < 2 {
		return n
	}
	f, err := strconv.ParseFloat(os.Args[1], 64)
	if err != nil || !(f > 0) {
		panic("the scale must be a positive number")
	}
	return 1 + int(float64(n)*f-0.5)
}
