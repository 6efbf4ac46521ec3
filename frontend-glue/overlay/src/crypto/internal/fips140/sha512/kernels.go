package sha512

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_sha512_avx2
//go:noescape
func compressByRotations(state *[8]uint64, constants *[80]uint64, data *byte, size int)

func block(d *Digest, p []byte) {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		compressByRotations(&d.h, &_K, unsafe.SliceData(p), len(p)&^(chunk-1))
	} else {
		blockGeneric(d, p)
	}
}
