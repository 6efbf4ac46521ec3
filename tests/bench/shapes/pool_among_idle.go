// A pool of ten workers answering calls, among 100,000 idle goroutines that were started by the same statement.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

type call struct {
	argument int
	reply    chan int
}

func main() {
	const idle, workers, clients = 100000, 10, 20
	n, calls, never, totals := scaled(80000), make(chan call, 16), make(chan call), make(chan int)
	for i := range idle + workers {
		queue := never
		if i%(idle/workers) == 5 {
			queue = calls
		}
		go func() {
			for c := range queue {
				x := c.argument
				for range 100 {
					x = x*31 ^ x>>5
				}
				c.reply <- x & 255
			}
		}()
	}
	time.Sleep(200 * time.Millisecond)
	start := time.Now()
	for range clients {
		go func() {
			reply, total := make(chan int, 1), 0
			for i := range n {
				calls <- call{i, reply}
				total += <-reply
			}
			totals <- total
		}()
	}
	sum := 0
	for range clients {
		sum += <-totals
	}
	report(start, n*clients, "call", sum)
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
