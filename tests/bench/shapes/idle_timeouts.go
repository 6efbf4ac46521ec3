// 5,000 connections that each select on a message, a context and an idle timer, which every message resets.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

func connection(ctx context.Context, inbox <-chan int, totals chan<- int) {
	idle, total := time.NewTimer(time.Minute), 0
	for {
		select {
		case v := <-inbox:
			total += v
			idle.Reset(time.Minute)
		case <-idle.C:
			panic("timed out")
		case <-ctx.Done():
			totals <- total
			return
		}
	}
}

func main() {
	n, inboxes, totals := scaled(1200000), make([]chan int, 5000), make(chan int)
	ctx, cancel := context.WithCancel(context.Background())
	start := time.Now()
	for i := range inboxes {
		inboxes[i] = make(chan int)
		go connection(ctx, inboxes[i], totals)
	}
	for i := range n {
		inboxes[i*31%len(inboxes)] <- i
	}
	cancel()
	sum := 0
	for range inboxes {
		sum += <-totals
	}
	report(start, n, "message", sum)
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
