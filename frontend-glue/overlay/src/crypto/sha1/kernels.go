package sha1

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_sha1
//go:noescape
func compress(state *[5]uint32, data *byte, size int)

func block(d *digest, p []byte) {
	if cpu.X86.HasSHA && cpu.X86.HasSSE41 {
		compress(&d.h, unsafe.SliceData(p), len(p)&^(chunk-1))
	} else {
		blockGeneric(d, p)
	}
}
