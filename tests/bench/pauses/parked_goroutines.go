// Pauses beside a million parked goroutines.
package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
)

func main() {
	var started sync.WaitGroup
	never := make(chan int)
	for range 1_000_000 {
		started.Add(1)
		go func() {
			started.Done()
			<-never
		}()
	}
	started.Wait()
	reportPauses()
	fmt.Println("check", runtime.NumGoroutine())
	close(never)
}

var garbage []byte

// reportPauses allocates until 20 collections have ended. A pause is all the time that one of them stops the world.
func reportPauses() {
	const collections = 20
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	for last := stats.NumGC + collections; stats.NumGC < last; runtime.ReadMemStats(&stats) {
		for range 2000 {
			garbage = make([]byte, 16<<10)
		}
	}
	var pauses []uint64
	for back := range uint32(collections) {
		pauses = append(pauses, stats.PauseNs[(stats.NumGC-1-back)%uint32(len(stats.PauseNs))])
	}
	slices.Sort(pauses)
	fmt.Printf("metric median %.1f us\n", float64(pauses[collections/2])/1e3)
	fmt.Printf("metric longest %.1f us\n", float64(pauses[collections-1])/1e3)
}
