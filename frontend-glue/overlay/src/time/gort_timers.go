package time

import "unsafe"

// Timer and Ticker are the head of a gort_timer. The constructors are replaced, so that a timer and its channel are
// one object and a timer that calls a function holds nothing but that function.

//gort:c gort_timer_make
func gortTimerMake(callback uintptr, arg unsafe.Pointer) *Timer

//gort:c gort_timer_make_chan
func gortTimerMakeChan(format *gortTickFormat) *Timer

//gort:c gort_timer_chan
func gortTimerChan(t *Timer) <-chan Time

//gort:c gort_addtimer
func gortAddtimer(t *Timer, when, period int64)

//gort:c gort_deltimer
func gortDeltimer(t *Timer) bool

//gort:c gort_modtimer
func gortModtimer(t *Timer, when, period int64) bool

//gort:c gort_sleep
func gortSleep(d Duration)

// gortCode returns the address of a top-level function, which C can call.
func gortCode[F any](f F) uintptr { return **(**uintptr)(unsafe.Pointer(&f)) }

// gortTickFormat is a gort_tick_format.
type gortTickFormat struct{ size, fill uintptr }

var gortTimeFormat = gortTickFormat{unsafe.Sizeof(Time{}), gortCode(gortFillTick)}

// gortFillTick stores the moment at which a timer was due.
func gortFillTick(tick *Time, due int64) {
	now := Now()
	reading := now.ext + startNano
	if now.wall&hasMonotonic == 0 {
		reading = runtimeNano()
	}
	*tick = now.Add(Duration(due - reading))
}

func gortStart(t *Timer, when, period int64) *Timer {
	t.initTimer = true
	gortAddtimer(t, when, period)
	return t
}

func gortStartChannelTimer(d, period Duration) *Timer {
	if setting := asynctimerchan.Value(); setting == "1" || setting == "2" {
		// Before Go 1.23, a timer sent on an ordinary channel.
		c := make(chan Time, 1)
		t := newTimer(when(d), int64(period), sendTime, c, syncTimer(c))
		t.C = c
		return t
	}
	t := gortTimerMakeChan(&gortTimeFormat)
	t.C = gortTimerChan(t)
	return gortStart(t, when(d), int64(period))
}

//gort:replace time.NewTimer
func gortNewTimer(d Duration) *Timer { return gortStartChannelTimer(d, 0) }

//gort:replace time.NewTicker
func gortNewTicker(d Duration) *Ticker {
	if d <= 0 {
		panic("non-positive interval for NewTicker")
	}
	return (*Ticker)(unsafe.Pointer(gortStartChannelTimer(d, d)))
}

//gort:replace time.AfterFunc
func gortAfterFunc(d Duration, f func()) *Timer {
	return gortStart(gortTimerMake(gortCode(gortSpawn), *(*unsafe.Pointer)(unsafe.Pointer(&f))), when(d), 0)
}

// Tracebacks say "created by time.goFunc", as Go's do.
func gortSpawn(f func(), _ int64) { goFunc(f, 0, 0) }

// A gortTimerCall is what a timer from newTimer calls.
type gortTimerCall struct {
	f   func(arg any, seq uintptr, lateness int64)
	arg any
}

func gortRunTimerCall(call *gortTimerCall, lateness int64) { call.f(call.arg, 0, lateness) }

// The channel is not needed: the only timers left to newTimer have Go 1.22's behaviour.
//
//go:linkname gortNewCallTimer time.newTimer
func gortNewCallTimer(when, period int64, f func(any, uintptr, int64), arg any, _ unsafe.Pointer) *Timer {
	call := &gortTimerCall{f, arg}
	return gortStart(gortTimerMake(gortCode(gortRunTimerCall), unsafe.Pointer(call)), when, period)
}

//go:linkname gortStopTimer time.stopTimer
func gortStopTimer(t *Timer) bool { return gortDeltimer(t) }

//go:linkname gortResetTimer time.resetTimer
func gortResetTimer(t *Timer, when, period int64) bool { return gortModtimer(t, when, period) }

//go:linkname gortTimeSleep time.Sleep
func gortTimeSleep(d Duration) { gortSleep(d) }
