// One publisher sending each event to 1,000 subscribers with small buffers.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

func main() {
	events, subscribers, totals := scaled(4000), make([]chan *int, 1000), make(chan int)
	start := time.Now()
	for i := range subscribers {
		subscribers[i] = make(chan *int, 4)
		go func() {
			total := 0
			for event := range subscribers[i] {
				total += *event ^ i
			}
			totals <- total
		}()
	}
	for e := range events {
		for _, s := range subscribers {
			s <- &e
		}
	}
	sum := 0
	for _, s := range subscribers {
		close(s)
		sum += <-totals
	}
	report(start, events*len(subscribers), "delivery", sum)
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
