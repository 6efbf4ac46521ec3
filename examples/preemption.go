// An empty loop calls nothing, so it never gives up the only processor. sysmon takes it back with a signal.
package main

import (
	"fmt"
	"runtime"
	"time"
)

func main() {
	runtime.GOMAXPROCS(1)
	go func() {
		for {
		}
	}()
	for beat := 1; beat <= 3; beat++ {
		time.Sleep(10 * time.Millisecond)
		fmt.Println("still alive", beat)
	}
}
