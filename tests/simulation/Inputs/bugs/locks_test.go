package bugs

import (
	"sync"
	"testing"
)

func TestCheckThenAct(t *testing.T) {
	var mu sync.Mutex
	balance := 100
	withdraw := func() {
		mu.Lock()
		defer mu.Unlock()
		enough := balance >= 100
		if !fixed {
			mu.Unlock()
			mu.Lock()
		}
		if enough {
			balance -= 100
		}
	}
	together(t, withdraw, withdraw)
	together(t, func() { expect(balance, 0) })
}

func TestLockOrderInversion(t *testing.T) {
	var accounts [2]sync.Mutex
	transfer := func(from, to int) func() {
		if fixed {
			from, to = min(from, to), max(from, to)
		}
		return func() {
			accounts[from].Lock()
			defer accounts[from].Unlock()
			accounts[to].Lock()
			defer accounts[to].Unlock()
		}
	}
	together(t, transfer(0, 1), transfer(1, 0))
}

func TestRecursiveReadLock(t *testing.T) {
	var mu sync.RWMutex
	size := 0
	lockedSize := func() int {
		mu.RLock()
		defer mu.RUnlock()
		return size
	}
	together(t, func() {
		mu.RLock()
		defer mu.RUnlock()
		if !fixed {
			expect(lockedSize(), size)
		}
	}, func() {
		mu.Lock()
		defer mu.Unlock()
		size++
	})
}

func TestLostWakeUp(t *testing.T) {
	var mu sync.Mutex
	changed := sync.NewCond(&mu)
	ready := false
	together(t, func() {
		mu.Lock()
		defer mu.Unlock()
		ready = true
		changed.Signal()
	}, func() {
		mu.Lock()
		defer mu.Unlock()
		wait := !ready
		if !fixed {
			mu.Unlock()
			mu.Lock()
		}
		if wait {
			changed.Wait()
		}
	})
}

func TestWaitWithoutLoop(t *testing.T) {
	var mu sync.Mutex
	filled := sync.NewCond(&mu)
	items := 0
	take := func() {
		mu.Lock()
		defer mu.Unlock()
		for waited := false; items == 0 && (fixed || !waited); waited = true {
			filled.Wait()
		}
		expect(items > 0, true)
		items--
	}
	put := func() {
		mu.Lock()
		defer mu.Unlock()
		items++
		filled.Signal()
	}
	together(t, take, put, take, put)
}

func TestAddInsideGoroutine(t *testing.T) {
	var wg sync.WaitGroup
	results := make(chan int, 2)
	started := make(chan struct{})
	work := func() {
		defer wg.Done()
		results <- 1
	}
	wg.Add(1)
	go func() {
		if fixed {
			wg.Add(1)
		}
		go func() {
			close(started)
			if !fixed {
				wg.Add(1)
			}
			work()
		}()
		<-started
		work()
	}()
	together(t, func() {
		wg.Wait()
		expect(len(results), 2)
	})
}
