// 512-byte messages with pointers in them, through three buffered stages.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

type message struct {
	topic   string
	payload [62]int
}

func main() {
	n, source := scaled(1000000), make(chan message, 32)
	start := time.Now()
	tail := source
	for stage := range 3 {
		in, out := tail, make(chan message, 32)
		go func() {
			for m := range in {
				m.payload[stage+1] = m.payload[stage] + len(m.topic)
				out <- m
			}
			close(out)
		}()
		tail = out
	}
	go func() {
		for i := range n {
			source <- message{"orders", [62]int{i}}
		}
		close(source)
	}()
	sum := 0
	for m := range tail {
		sum += m.payload[3]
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
