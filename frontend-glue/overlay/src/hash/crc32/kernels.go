package crc32

import "internal/cpu"

// Below this length the tables are faster than folding.
const shortestFolded = 64

var ieeeTables *slicing8Table

//gort:c gort_go_crc32_fold
//go:noescape
func foldIEEE(folded *[16]byte, state uint32, data *byte, size int)

//gort:c gort_go_crc32_castagnoli
//go:noescape
func addCastagnoli(state uint32, data *byte, size int) uint32

func hasKernels() bool { return cpu.X86.HasPCLMULQDQ && cpu.X86.HasSSE42 }

func archAvailableIEEE() bool       { return hasKernels() }
func archAvailableCastagnoli() bool { return hasKernels() }
func archInitIEEE()                 { ieeeTables = slicingMakeTable(IEEE) }
func archInitCastagnoli()           {}

func archUpdateIEEE(crc uint32, p []byte) uint32 {
	if len(p) >= shortestFolded {
		var folded [16]byte
		whole := len(p) &^ 15
		foldIEEE(&folded, ^crc, &p[0], whole)
		crc, p = slicingUpdate(^uint32(0), ieeeTables, folded[:]), p[whole:]
	}
	return slicingUpdate(crc, ieeeTables, p)
}

func archUpdateCastagnoli(crc uint32, p []byte) uint32 {
	if len(p) == 0 {
		return crc
	}
	return ^addCastagnoli(^crc, &p[0], len(p))
}
