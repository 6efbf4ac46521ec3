package bugs

import (
	"sync"
	"testing"
)

func TestDoubleClose(t *testing.T) {
	done := make(chan struct{})
	stop := func() {
		select {
		case <-done:
		default:
			close(done)
		}
	}
	if fixed {
		stop = sync.OnceFunc(stop)
	}
	together(t, stop, stop)
}

func TestSendAfterClose(t *testing.T) {
	var mu sync.Mutex
	events, closed := make(chan int, 1), false
	together(t, func() {
		mu.Lock()
		open := !closed
		if fixed {
			defer mu.Unlock()
		} else {
			mu.Unlock()
		}
		if open {
			events <- 1
		}
	}, func() {
		mu.Lock()
		defer mu.Unlock()
		closed = true
		close(events)
	})
}

func TestQuitBeforeDraining(t *testing.T) {
	lines, quit := make(chan string, 1), make(chan struct{})
	together(t, func() {
		written := 0
		for running := true; running; {
			select {
			case <-lines:
				written++
			case <-quit:
				running = false
			}
		}
		if fixed {
			written += len(lines)
		}
		expect(written, 1)
	}, func() {
		lines <- "last words"
		close(quit)
	})
}
