// Once the only timer is stopped, a program that waits for it is deadlocked at once, not when the timer would have fired.
// RUN: %gort build -o %t %s
// RUN: not timeout 60 env GOMAXPROCS=4 %t 2>&1 | FileCheck %s
// CHECK: fatal error: all goroutines are asleep - deadlock!
package main

import "time"

func main() {
	timer := time.NewTimer(time.Hour)
	go func() {
		time.Sleep(10 * time.Millisecond)
		timer.Stop()
	}()
	<-timer.C
}
