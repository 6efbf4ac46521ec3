package runtime

import (
	"internal/abi"
	"math/bits"
	"unsafe"
)

// Values of gort_status.
const (
	statusOK     = 0
	statusClosed = 1
)

//gort:c gort_chan_make
func chanMake(elem *abi.Type, capacity int) unsafe.Pointer

//gort:c gort_chan_close
func chanClose(ch unsafe.Pointer) int32

func makechan(t *abi.ChanType, capacity int) unsafe.Pointer {
	if high, size := bits.Mul(uint(capacity), uint(t.Elem.Size_)); capacity >= 0 && high == 0 && size < maxAlloc-4096 {
		if ch := chanMake(t.Elem, capacity); ch != nil {
			return ch
		}
	}
	panic(plainError("makechan: size out of range"))
}

func closechan(ch unsafe.Pointer) {
	if ch == nil {
		panic(plainError("close of nil channel"))
	}
	if chanClose(ch) != statusOK {
		panic(plainError("close of closed channel"))
	}
}
