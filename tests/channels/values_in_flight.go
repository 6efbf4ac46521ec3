// A pointer survives collections while only a channel's buffer, a wait record or a timer holds it, at every size that
// is stored in a different place.
// RUN: %gort build -o %t %s
// RUN: env GODEBUG=gccheck=1 GOMAXPROCS=4 %t 2>&1 | FileCheck %s
// CHECK: {{^}}intact
package main

import (
	"runtime"
	"sync"
	"time"
)

type message[Padding any] struct {
	first   *[8]int
	padding Padding
	last    *[8]int
}

func exchange[Padding any](capacity int) {
	const count = 2000
	plain, selected, never := make(chan message[Padding], capacity), make(chan message[Padding], capacity), make(chan int)
	go func() {
		for i := range count {
			m := message[Padding]{first: &[8]int{i}, last: &[8]int{7: i}}
			if i%100 == 0 {
				sent := make(chan bool)
				time.AfterFunc(100*time.Microsecond, func() { plain <- m; close(sent) })
				<-sent
			} else {
				plain <- m
			}
		}
	}()
	go func() {
		for range count {
			select {
			case selected <- <-plain:
			case <-never:
			}
		}
	}()
	for i := range count {
		select {
		case m := <-selected:
			if m.first[0] != i || m.last[7] != i {
				panic("a message was damaged")
			}
		case <-time.After(time.Hour):
		}
	}
}

func main() {
	go func() {
		for {
			runtime.GC()
		}
	}()
	var shapes sync.WaitGroup
	for _, capacity := range []int{0, 3} {
		shapes.Go(func() { exchange[struct{}](capacity) })
		shapes.Go(func() { exchange[[10]int](capacity) })
		shapes.Go(func() { exchange[[400]int](capacity) })
	}
	shapes.Wait()
	println("intact")
}
