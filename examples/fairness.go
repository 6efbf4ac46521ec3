// Two goroutines that keep waking each other could keep a processor to themselves. They share one time slice, and every
// 61st schedule looks at the global queue, so a third one gets its turn.
package main

import (
	"fmt"
	"runtime"
)

func main() {
	runtime.GOMAXPROCS(1)
	ping, pong := make(chan int), make(chan int)
	go func() {
		for ball := range ping {
			pong <- ball
		}
	}()
	go func() {
		for {
			ping <- 0
			<-pong
		}
	}()
	for turn := 1; turn <= 3; turn++ {
		runtime.Gosched() // To the global queue.
		fmt.Println("main has turn", turn)
	}
}
