// Requests that each ask three backends under a timeout and gather the answers, 50 requests at a time.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

func gather(id int) (sum int) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	answers := make(chan string, 3)
	for backend := range cap(answers) {
		go func() { answers <- strconv.Itoa(id * backend) }()
	}
	for range cap(answers) {
		select {
		case answer := <-answers:
			sum += len(answer)
		case <-ctx.Done():
			panic("timed out")
		}
	}
	return sum
}

func main() {
	const clients = 50
	n, totals := scaled(8000), make(chan int)
	start := time.Now()
	for range clients {
		go func() {
			total := 0
			for i := range n {
				total += gather(i)
			}
			totals <- total
		}()
	}
	sum := 0
	for range clients {
		sum += <-totals
	}
	report(start, n*clients, "request", sum)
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
