package runtime

import (
	"internal/abi"
	"math/bits"
	"unsafe"
)

const (
	wordSize = 8
	maxAlloc = 1 << 48 // A larger request is a panic; a smaller one that cannot be met is a fatal error.
)

//gort:c gort_alloc_bytes_uncleared
func allocUncleared(size uintptr) unsafe.Pointer

//gort:c gort_alloc_size
func allocSize(size uintptr) uintptr

//gort:c gort_growarray
func growArray(elem *abi.Type, old unsafe.Pointer, length, filled, capacity int) (data unsafe.Pointer, rounded int)

//go:linkname makeUncleared internal/bytealg.MakeNoZero
func makeUncleared(length int) []byte {
	if uintptr(length) > maxAlloc {
		panicmakeslicelen()
	}
	capacity := allocSize(uintptr(length))
	return unsafe.Slice((*byte)(allocUncleared(capacity)), capacity)[:length]
}

// grownCapacity is the capacity that gc asks for: double for small slices, then smoothly less, down to 1.25 times.
func grownCapacity(capacity, needed int) int {
	const small = 256
	if needed > 2*capacity {
		return needed
	}
	if capacity < small {
		return 2 * capacity
	}
	for capacity < needed {
		capacity += (capacity + 3*small) / 4
	}
	return capacity
}

func growslice(old unsafe.Pointer, oldLen, oldCap, newLen int, elem *abi.Type) (unsafe.Pointer, int) {
	if elem.Size_ == 0 && newLen >= 0 {
		return unsafe.Pointer(&zerobase), newLen
	}
	capacity := grownCapacity(oldCap, newLen)
	high, size := bits.Mul(uint(capacity), uint(elem.Size_))
	if newLen < 0 || high != 0 || size > maxAlloc {
		panic(errorString("growslice: len out of range"))
	}
	// gc spends a word of a medium-sized array with pointers on a header, and programs can see that in the capacity.
	const header, largestWithout, largestWith = 8, 512, 32 << 10
	if elem.Pointers() && size > largestWithout && size+header <= largestWith {
		capacity = int((allocSize(uintptr(size)+header) - header) / elem.Size_)
		data, _ := growArray(elem, old, oldLen, newLen, capacity)
		return data, capacity
	}
	return growArray(elem, old, oldLen, newLen, capacity)
}
