// Pauses beside a live heap of 1 GB that is all pointers.
package main

import (
	"fmt"
	"runtime"
	"slices"
)

type node struct{ left, right, up, self *node }

func grow(depth int, up *node) *node {
	n := &node{up: up}
	n.self = n
	if depth > 1 {
		n.left, n.right = grow(depth-1, n), grow(depth-1, n)
	}
	return n
}

func count(n *node) int {
	if n == nil {
		return 0
	}
	return 1 + count(n.left) + count(n.right)
}

func main() {
	root := grow(25, nil)
	reportPauses()
	fmt.Println("check", count(root))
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
