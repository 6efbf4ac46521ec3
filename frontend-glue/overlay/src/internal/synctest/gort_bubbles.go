package synctest

import "unsafe"

// What synctest asks of the runtime about bubbles. A bubble is a gort_bubble.

// Values of gort_status.
const (
	gortClosed     = 1
	gortWouldBlock = 4
	gortInvalid    = 6
)

//gort:c gort_bubble_run
func gortBubbleRun(code uintptr, arg unsafe.Pointer) (status int32)

//gort:c gort_bubble_wait
func gortBubbleWait() (status int32)

//gort:c gort_bubble_current
func gortBubbleCurrent() uintptr

//gort:c gort_bubble_acquire
func gortBubbleAcquire() uintptr

//gort:c gort_bubble_release
func gortBubbleRelease(bubble uintptr)

//gort:c gort_bubble_enter
func gortBubbleEnter(bubble uintptr)

//gort:c gort_bubble_leave
func gortBubbleLeave()

//go:linkname gortGodebugSetting runtime.godebugSetting
func gortGodebugSetting(name string) string

type gortDeadlock string

func (reason gortDeadlock) Error() string { return "deadlock: " + string(reason) }

// A gortStart is the first goroutine of a bubble.
type gortStart struct {
	f      func()
	bubble uintptr
}

//gort:wrapper
func gortRunFirst(start *gortStart) {
	start.bubble = gortBubbleCurrent()
	start.f()
}

//go:linkname gortRun internal/synctest.Run
func gortRun(f func()) {
	if setting := gortGodebugSetting("asynctimerchan"); setting != "" && setting != "0" {
		panic("synctest.Run not supported with asynctimerchan!=0")
	}
	start, entry := &gortStart{f: f}, gortRunFirst
	status := gortBubbleRun(**(**uintptr)(unsafe.Pointer(&entry)), unsafe.Pointer(start))
	gortEndAssociations(start.bubble)
	switch status {
	case gortInvalid:
		panic("synctest.Run called from within a synctest bubble")
	case gortClosed:
		panic(gortDeadlock("main bubble goroutine has exited but blocked goroutines remain"))
	case gortWouldBlock:
		panic(gortDeadlock("all goroutines in bubble are blocked"))
	}
}

//go:linkname gortWait internal/synctest.Wait
func gortWait() {
	switch gortBubbleWait() {
	case gortInvalid:
		panic("goroutine is not in a bubble")
	case gortWouldBlock:
		panic("wait already in progress")
	}
}

//go:linkname gortIsInBubble internal/synctest.IsInBubble
func gortIsInBubble() bool { return gortBubbleCurrent() != 0 }

//go:linkname gortAcquire internal/synctest.acquire
func gortAcquire() any {
	if bubble := gortBubbleAcquire(); bubble != 0 {
		return bubble
	}
	return nil
}

//go:linkname gortRelease internal/synctest.release
func gortRelease(bubble any) { gortBubbleRelease(bubble.(uintptr)) }

//go:linkname gortInBubble internal/synctest.inBubble
func gortInBubble(bubble any, f func()) {
	if gortIsInBubble() {
		panic("goroutine is already bubbled")
	}
	gortBubbleEnter(bubble.(uintptr))
	defer gortBubbleLeave()
	f()
}
