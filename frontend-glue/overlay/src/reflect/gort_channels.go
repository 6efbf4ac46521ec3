package reflect

import (
	"internal/abi"
	"unsafe"
)

// What reflect asks of the runtime about channels.

// Values of gort_status.
const (
	gortOK     = 0
	gortClosed = 1
)

// gortSelectCase is a gort_select_case, whose directions have the values of SelectSend and SelectRecv.
type gortSelectCase struct {
	ch, elem  unsafe.Pointer
	direction SelectDir
}

//gort:c gort_chan_len
func gortChanLen(ch unsafe.Pointer) int

//gort:c gort_chan_cap
func gortChanCap(ch unsafe.Pointer) int

//gort:c gort_chan_send
func gortChanSend(ch, elem unsafe.Pointer) int32

//gort:c gort_chan_try_send
func gortChanTrySend(ch, elem unsafe.Pointer) int32

//gort:c gort_chan_recv
func gortChanRecv(ch, elem unsafe.Pointer) int32

//gort:c gort_chan_try_recv
func gortChanTryRecv(ch, elem unsafe.Pointer) int32

//gort:c gort_select
//go:noescape
func gortSelect(cases *gortSelectCase, count int, block bool) (index int, status int32)

//go:linkname gortChanMake runtime.makechan
func gortChanMake(t *abi.Type, capacity int) unsafe.Pointer

//go:linkname gortChanClose runtime.closechan
func gortChanClose(ch unsafe.Pointer)

//go:linkname gortPanicSendClosed runtime.panicsendclosed
func gortPanicSendClosed()

//go:linkname gortMakechan reflect.makechan
func gortMakechan(t *abi.Type, capacity int) unsafe.Pointer { return gortChanMake(t, capacity) }

//go:linkname gortChanclose reflect.chanclose
func gortChanclose(ch unsafe.Pointer) { gortChanClose(ch) }

//go:linkname gortChanlen reflect.chanlen
func gortChanlen(ch unsafe.Pointer) int { return gortChanLen(ch) }

//go:linkname gortChancap reflect.chancap
func gortChancap(ch unsafe.Pointer) int { return gortChanCap(ch) }

//go:linkname gortChansend reflect.chansend0
func gortChansend(ch, elem unsafe.Pointer, try bool) (sent bool) {
	var status int32
	if try {
		status = gortChanTrySend(ch, elem)
	} else {
		status = gortChanSend(ch, elem)
	}
	if status == gortClosed {
		gortPanicSendClosed()
	}
	return status == gortOK
}

//go:linkname gortChanrecv reflect.chanrecv
func gortChanrecv(ch unsafe.Pointer, try bool, elem unsafe.Pointer) (selected, received bool) {
	var status int32
	if try {
		status = gortChanTryRecv(ch, elem)
	} else {
		status = gortChanRecv(ch, elem)
	}
	return status == gortOK || status == gortClosed, status == gortOK
}

//go:linkname gortRselect reflect.rselect
func gortRselect(cases []runtimeSelect) (chosen int, received bool) {
	var few [4]gortSelectCase
	converted, fallback := few[:0], -1
	if len(cases) > len(few) {
		converted = make([]gortSelectCase, 0, len(cases))
	}
	for i, c := range cases {
		if c.dir == SelectDefault {
			// A case without a channel is never ready, and keeps the indexes in step.
			c, fallback = runtimeSelect{dir: SelectRecv}, i
		}
		converted = append(converted, gortSelectCase{c.ch, c.val, c.dir})
	}
	chosen, status := gortSelect(unsafe.SliceData(converted), len(converted), fallback < 0)
	if chosen < 0 {
		return fallback, false
	}
	if cases[chosen].dir == SelectSend && status == gortClosed {
		gortPanicSendClosed()
	}
	return chosen, cases[chosen].dir == SelectRecv && status == gortOK
}
