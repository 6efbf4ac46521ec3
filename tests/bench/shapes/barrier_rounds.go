// Ten goroutines that meet at a sync.Cond barrier after every small step.
package main

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

func main() {
	const parties = 10
	rounds, cond := scaled(150000), sync.NewCond(new(sync.Mutex))
	var wg sync.WaitGroup
	arrived, round, sum := 0, 0, 0
	start := time.Now()
	for id := range parties {
		wg.Go(func() {
			for r := range rounds {
				cond.L.Lock()
				sum += id ^ r
				if arrived++; arrived == parties {
					arrived, round = 0, round+1
					cond.Broadcast()
				}
				for round == r {
					cond.Wait()
				}
				cond.L.Unlock()
			}
		})
	}
	wg.Wait()
	report(start, rounds*parties, "arrival", sum)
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
