// Package hashing is the hash function of maps. It is a package of its own so that the code of maps can inline it.
package hashing

import (
	"math/bits"
	"unsafe"
)

// Random for each process, so that nobody can prepare keys that collide under every seed.
var keys [4]uint64

// Init runs once, before any hash is computed.
func Init(rand func() uint64) {
	for i := range keys {
		keys[i] = rand() | 1
	}
}

// fold multiplies, and combines the two halves of the product.
func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func finish(a, b, state uint64, size uintptr) uintptr {
	const oddConstant = 0x9e3779b97f4a7c15
	return uintptr(fold(fold(a^keys[0], b^state)^keys[2], oddConstant^uint64(size)<<1))
}

func load32(p unsafe.Pointer) uint64 { return uint64(*(*uint32)(p)) }
func load64(p unsafe.Pointer) uint64 { return *(*uint64)(p) }

func Bytes(p unsafe.Pointer, seed, size uintptr) uintptr {
	state := uint64(seed) ^ keys[1]
	end := unsafe.Add(p, size)
	var a, b uint64
	switch {
	case size > 16:
		second := state
		for left := size; left > 32; left -= 32 {
			state = fold(load64(p)^keys[2], load64(unsafe.Add(p, 8))^state)
			second = fold(load64(unsafe.Add(p, 16))^keys[3], load64(unsafe.Add(p, 24))^second)
			p = unsafe.Add(p, 32)
		}
		state = fold(load64(unsafe.Add(end, -int(min(size, 32))))^keys[3],
			load64(unsafe.Add(end, 8-int(min(size, 32))))^state) + second
		a, b = load64(unsafe.Add(end, -16)), load64(unsafe.Add(end, -8))
	case size >= 8:
		a, b = load64(p), load64(unsafe.Add(end, -8))
	case size >= 4:
		a, b = load32(p), load32(unsafe.Add(end, -4))
	case size > 0:
		a = uint64(*(*byte)(p)) | uint64(*(*byte)(unsafe.Add(p, size/2)))<<8 | uint64(*(*byte)(unsafe.Add(end, -1)))<<16
	}
	return finish(a, b, state, size)
}

func Word(word uint64, seed uintptr) uintptr {
	return finish(word, word, uint64(seed)^keys[1], 8)
}
