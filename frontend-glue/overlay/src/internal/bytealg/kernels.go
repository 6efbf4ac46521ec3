package bytealg

import (
	"internal/cpu"
	"unsafe"
)

// The shortest text that the AVX2 kernels accept.
const wideText = 64

//gort:c gort_go_index_byte
//go:noescape
func indexByteNarrow(s string, c byte) int

//gort:c gort_go_index_byte_avx2
//go:noescape
func indexByteWide(s string, c byte) int

//gort:c gort_go_count_byte
//go:noescape
func countNarrow(s string, c byte) int

//gort:c gort_go_count_byte_avx2
//go:noescape
func countWide(s string, c byte) int

// IndexString needs a word of two bytes or more.
//
//gort:c gort_go_index
//go:noescape
func IndexString(s, word string) int

//gort:c gort_go_compare
//go:noescape
func CompareString(a, b string) int

func asString(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }

func IndexByteString(s string, c byte) int {
	if len(s) >= wideText && cpu.X86.HasAVX2 {
		return indexByteWide(s, c)
	}
	return indexByteNarrow(s, c)
}

func CountString(s string, c byte) int {
	if len(s) >= wideText && cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT {
		return countWide(s, c)
	}
	return countNarrow(s, c)
}

func IndexByte(b []byte, c byte) int { return IndexByteString(asString(b), c) }
func Count(b []byte, c byte) int     { return CountString(asString(b), c) }
func Index(b, word []byte) int       { return IndexString(asString(b), asString(word)) }
func Compare(a, b []byte) int        { return CompareString(asString(a), asString(b)) }
