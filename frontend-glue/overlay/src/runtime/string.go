package runtime

import (
	"internal/bytealg"
	"unsafe"
)

// Room on the caller's stack for a result that does not escape, or nil.
type (
	byteBuffer = *[32]byte
	runeBuffer = *[32]rune
)

// stringRoom returns size bytes, not cleared, that become a string.
func stringRoom(buffer byteBuffer, size int) unsafe.Pointer {
	if buffer != nil && size <= len(buffer) {
		return unsafe.Pointer(buffer)
	}
	return allocUncleared(uintptr(size))
}

func copyString(to unsafe.Pointer, s string) { copy(unsafe.Slice((*byte)(to), len(s)), s) }

// canBeResult reports whether an operand of a concatenation may stand for the whole. One that could lie on the stack
// may not: escape analysis takes the result for a copy, so the operand's buffer may be reused while the result lives.
// It needs a frame of its own, below those of all its callers.
//
//go:noinline
func canBeResult(s string) bool {
	const maxStackSize = 1 << 30
	return uintptr(unsafe.Pointer(unsafe.StringData(s)))-frameAddress() > maxStackSize
}

func concatstring2(buffer byteBuffer, a, b string) string {
	if b == "" && (a == "" || canBeResult(a)) {
		return a
	}
	if a == "" && canBeResult(b) {
		return b
	}
	room := stringRoom(buffer, len(a)+len(b))
	copyString(room, a)
	copyString(unsafe.Add(room, len(a)), b)
	return unsafe.String((*byte)(room), len(a)+len(b))
}

func concatstrings(buffer byteBuffer, first *string, count int) string {
	parts := unsafe.Slice(first, count)
	size, last := 0, ""
	for _, part := range parts {
		if part != "" {
			size += len(part)
			last = part
		}
	}
	if size == len(last) && canBeResult(last) {
		return last
	}
	room, at := stringRoom(buffer, size), 0
	for _, part := range parts {
		copyString(unsafe.Add(room, at), part)
		at += len(part)
	}
	return unsafe.String((*byte)(room), size)
}

func cmpstring(a, b string) int { return bytealg.CompareString(a, b) }

func slicebytetostring(buffer byteBuffer, data *byte, size int) string {
	switch size {
	case 0:
		return ""
	case 1:
		return unsafe.String((*byte)(unsafe.Pointer(&staticuint64s[*data])), 1)
	}
	room := stringRoom(buffer, size)
	copyString(room, unsafe.String(data, size))
	return unsafe.String((*byte)(room), size)
}

func stringtoslicebyte(buffer byteBuffer, s string) []byte {
	var bytes []byte
	if buffer != nil && len(s) <= len(buffer) {
		*buffer = [len(buffer)]byte{}
		bytes = buffer[:len(s)]
	} else {
		bytes = makeUncleared(len(s))
		clear(bytes[len(s):cap(bytes)])
	}
	copy(bytes, s)
	return bytes
}

func stringtoslicerune(buffer runeBuffer, s string) []rune {
	var runes []rune
	if count := countrunes(s); buffer != nil && count <= len(buffer) {
		*buffer = [len(buffer)]rune{}
		runes = buffer[:count]
	} else {
		runes = make([]rune, count, allocSize(uintptr(count)*4)/4)
	}
	i := 0
	for _, r := range s {
		runes[i] = r
		i++
	}
	return runes
}

func slicerunetostring(buffer byteBuffer, runes []rune) string {
	size := 0
	for _, r := range runes {
		size += encodedSize(r)
	}
	if size == 0 {
		return ""
	}
	// The copy is bounded, because another goroutine may change the runes between the two passes.
	room, used := unsafe.Slice((*byte)(stringRoom(buffer, size)), size), 0
	for _, r := range runes {
		if next := used + encodedSize(r); next <= size {
			encoderune(room[used:], r)
			used = next
		}
	}
	return unsafe.String(&room[0], used)
}

func intstring(buffer byteBuffer, value int64) string {
	r := rune(value)
	if int64(r) != value {
		r = replacementRune
	}
	var encoded [maxRuneBytes]byte
	encoderune(encoded[:], r)
	return slicebytetostring(buffer, &encoded[0], encodedSize(r))
}

//gort:c strlen
//go:noescape
func strlen(text *byte) int

// cString returns C text that is never freed or changed, without copying it.
func cString(text *byte) string {
	if text == nil {
		return ""
	}
	return unsafe.String(text, strlen(text))
}
