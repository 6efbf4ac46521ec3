package runtime

import "unsafe"

// goroutine is a gort_goroutine.
type goroutine struct {
	defers, panic unsafe.Pointer
	locals        *locals
}

// locals is made for a goroutine when it first needs one of these.
type locals struct {
	panicOnFault  bool
	fipsIndicator uint8
	lastFault     fault
	faultValue    any
}

// inheritance passes from a goroutine to those that it starts. It is shared, so it is replaced and never changed.
type inheritance struct {
	profileLabels unsafe.Pointer
	fipsBypassed  bool
}

//gort:c gort_self
func currentGoroutine() *goroutine

//gort:c gort_inherited
func inheritedSlot() **inheritance

func goroutineLocals() *locals {
	self := currentGoroutine()
	if self.locals == nil {
		self.locals = new(locals)
	}
	return self.locals
}

func inherited() inheritance {
	if shared := *inheritedSlot(); shared != nil {
		return *shared
	}
	return inheritance{}
}

func setInherited(value inheritance) { *inheritedSlot() = &value }

// coro is a gort_coro, followed by what its goroutine runs.
type coro struct {
	_    [2]unsafe.Pointer
	body func(*coro)
}

//gort:c gort_newcoro
func startCoro(c *coro, run uintptr, argument *coro)

//gort:c gort_coroswitch
func switchCoro(c *coro)

func newcoro(body func(*coro)) *coro {
	c := &coro{body: body}
	startCoro(c, funcPC(corostart), c)
	return c
}

func corostart(c *coro)  { c.body(c) }
func coroswitch(c *coro) { switchCoro(c) }
