package sha256

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_sha256
//go:noescape
func compress(state *[8]uint32, constants *[64]uint32, data *byte, size int)

//gort:c gort_go_sha256_avx2
//go:noescape
func compressByRotations(state *[8]uint32, constants *[64]uint32, data *byte, size int)

func block(d *Digest, p []byte) {
	switch size := len(p) &^ (chunk - 1); {
	case cpu.X86.HasSHA && cpu.X86.HasSSE41:
		compress(&d.h, &_K, unsafe.SliceData(p), size)
	case cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2:
		compressByRotations(&d.h, &_K, unsafe.SliceData(p), size)
	default:
		blockGeneric(d, p)
	}
}
