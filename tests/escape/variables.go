// A variable moves to the heap only if its address may outlive it.
// RUN: %gort build -gcflags=-m %s 2>&1 | FileCheck %s --implicit-check-not="moved to heap"
package p

var global *int

func returned() *int {
	// CHECK: :[[#@LINE+1]]:2: moved to heap: n
	n := 1
	return &n
}

func readThroughPointers() int {
	n := 1
	p := &struct{ field *int }{&n}
	return *p.field
}

func onlyContentsLeak() {
	// CHECK: :[[#@LINE+1]]:2: moved to heap: n
	n := 1
	p := &n
	pp := &p
	global = *pp
}

func outlivesIteration() (sum int) {
	var last *int
	// CHECK: :[[#@LINE+1]]:6: moved to heap: i
	for i := 0; i < 3; i++ {
		local := i
		alias := &local
		sum += *alias
		last = &i
	}
	return sum + *last
}

func carriedToNextIteration() {
	for previous := (*int)(nil); previous == nil; {
		// CHECK: :[[#@LINE+1]]:3: moved to heap: n
		n := 1
		previous = &n
	}
}

func loopsByGoto() {
	var last *int
again:
	// CHECK: :[[#@LINE+1]]:2: moved to heap: n
	n := 1
	if last == nil {
		last = &n
		goto again
	}
}

func tooLarge() byte {
	// CHECK: :[[#@LINE+1]]:6: moved to heap: large
	var large [128<<10 + 1]byte
	var fits [128 << 10]byte
	return large[0] + fits[0]
}

func sharedWithGoroutines(c chan *int) {
	// CHECK: :[[#@LINE+2]]:6: moved to heap: sent
	// CHECK: :[[#@LINE+1]]:12: moved to heap: started
	var sent, started, deferred int
	c <- &sent
	go ignore(&started)
	defer ignore(&deferred)
}

func ignore(*int) {}

func deadBranch() {
	const debug = false
	n := 1
	if debug && n > 0 {
		global = &n
	}
}
