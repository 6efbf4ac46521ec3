package bugs

import (
	"sync"
	"testing"
	"time"
)

// A callback that has already started is not called back by Stop, and ends a lease that was just renewed.
func TestStopAndResetRace(t *testing.T) {
	var mu sync.Mutex
	expired := false
	timer := time.AfterFunc(time.Millisecond, func() {
		mu.Lock()
		defer mu.Unlock()
		expired = true
	})
	defer timer.Stop()
	renew := func() bool {
		mu.Lock()
		defer mu.Unlock()
		if stopped := timer.Stop(); expired || fixed && !stopped {
			return false
		}
		timer.Reset(time.Hour)
		return true
	}
	time.Sleep(time.Millisecond)
	renewed := renew()
	time.Sleep(time.Millisecond)
	together(t, func() {
		mu.Lock()
		defer mu.Unlock()
		expect(renewed && expired, false)
	})
}

// Nothing fails here but the check for leaks.
func TestLeakOnTimeout(t *testing.T) {
	room := 0
	if fixed {
		room = 1
	}
	reply := make(chan int, room)
	go func() {
		time.Sleep(time.Millisecond)
		reply <- 1
	}()
	select {
	case <-reply:
	case <-time.After(1200 * time.Microsecond):
	}
	time.Sleep(5 * time.Millisecond)
}
