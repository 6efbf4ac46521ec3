// Batches of goroutines whose work varies a thousandfold, started with WaitGroup.Go.
package main

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

func main() {
	batches, results, sum := scaled(4000), make([]int, 200), 0
	start := time.Now()
	for b := range batches {
		var wg sync.WaitGroup
		for i := range results {
			steps := 10
			if (i+b)%100 == 0 {
				steps = 10000
			}
			wg.Go(func() {
				x := i + b
				for range steps {
					x = x*31 ^ x>>5
				}
				results[i] = x
			})
		}
		wg.Wait()
		for _, r := range results {
			sum ^= r
		}
	}
	report(start, batches*len(results), "task", sum)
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
