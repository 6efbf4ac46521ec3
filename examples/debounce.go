// Reset as a debouncer: a burst of edits causes one save. Moving a timer later only records the new time in it.
package main

import (
	"fmt"
	"time"
)

func main() {
	saved := make(chan struct{})
	save := time.AfterFunc(time.Hour, func() { close(saved) })
	for edit := 1; edit <= 1000; edit++ {
		save.Reset(time.Hour)
	}
	fmt.Println("1000 edits, no save yet")

	// An earlier time wakes the thread that was going to sleep for an hour.
	save.Reset(10 * time.Millisecond)
	<-saved
	fmt.Println("saved once")
}
