// Ten goroutines on two processors. They all start in one run queue, and the idle processor steals half.
package main

import (
	"fmt"
	"runtime"
	"sync"
)

func countPrimes(from, to int) (primes int) {
candidates:
	for n := max(from, 2); n < to; n++ {
		for divisor := 2; divisor*divisor <= n; divisor++ {
			if n%divisor == 0 {
				continue candidates
			}
		}
		primes++
	}
	return primes
}

func main() {
	const share = 20_000
	runtime.GOMAXPROCS(2)
	var counts [10]int
	var workers sync.WaitGroup
	for i := range counts {
		workers.Go(func() { counts[i] = countPrimes(i*share, (i+1)*share) })
	}
	workers.Wait()
	fmt.Println("primes in each 20,000:", counts)
}
