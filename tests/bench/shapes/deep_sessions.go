// 20,000 sessions that park 1 to 8 KB deep, each answering requests that arrive in a scattered order.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

//go:noinline
func serve(depth int, requests <-chan int, replies chan<- int) int {
	var frame [120]int
	frame[depth] = depth
	if depth > 0 {
		return serve(depth-1, requests, replies) + frame[len(requests)]
	}
	for r := range requests {
		frame[r%len(frame)]++
		replies <- r % 7
	}
	return frame[len(requests)]
}

func main() {
	const sessions, window = 20000, 64
	n, sum := scaled(1500000), 0
	inboxes, replies := make([]chan int, sessions), make(chan int, window)
	start := time.Now()
	for i := range inboxes {
		inboxes[i] = make(chan int, 1)
		go serve(i%8, inboxes[i], replies)
	}
	for i := 0; i < n+window; i++ {
		if i >= window {
			sum += <-replies
		}
		if i < n {
			inboxes[i*7919%sessions] <- i
		}
	}
	report(start, n, "request", sum)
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
