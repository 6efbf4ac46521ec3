package aes

import (
	"internal/cpu"
	"unsafe"
)

// With the kernels, the round keys are in their byte order, and the portable code must not see them.
type block struct{ blockExpanded }

// UsesKernels gives one answer for the life of the process.
func UsesKernels() bool { return cpu.X86.HasAES && cpu.X86.HasSSE41 }

//gort:c gort_go_aes_expand
//go:noescape
func expandKernel(b *Block, key *byte, size int)

//gort:c gort_go_aes_encrypt
//go:noescape
func encryptKernel(b *Block, dst, src *[BlockSize]byte)

//gort:c gort_go_aes_decrypt
//go:noescape
func decryptKernel(b *Block, dst, src *[BlockSize]byte)

//gort:c gort_go_aes_counter
//go:noescape
func counterKernel(b *Block, dst, src *byte, blocks int, low, high uint64)

//gort:c gort_go_aes_chain
//go:noescape
func chainKernel(b *Block, iv *[BlockSize]byte, dst, src *byte, size int)

//gort:c gort_go_aes_unchain
//go:noescape
func unchainKernel(b *Block, iv *[BlockSize]byte, dst, src *byte, size int)

// The portable code calls this to assert that it was chosen on purpose; tests also call that code directly.
func checkGenericIsExpected() {}

func newBlock(b *Block, key []byte) *Block {
	if UsesKernels() {
		expandKernel(b, &key[0], len(key))
	} else {
		newBlockExpanded(&b.blockExpanded, key)
	}
	return b
}

func encryptBlock(b *Block, dst, src []byte) {
	if UsesKernels() {
		encryptKernel(b, (*[BlockSize]byte)(dst), (*[BlockSize]byte)(src))
	} else {
		encryptBlockGeneric(&b.blockExpanded, dst, src)
	}
}

func decryptBlock(b *Block, dst, src []byte) {
	if UsesKernels() {
		decryptKernel(b, (*[BlockSize]byte)(dst), (*[BlockSize]byte)(src))
	} else {
		decryptBlockGeneric(&b.blockExpanded, dst, src)
	}
}

func xorCounter(b *Block, dst, src []byte, low, high uint64) {
	if UsesKernels() {
		counterKernel(b, &dst[0], &src[0], len(src)/BlockSize, low, high)
	} else {
		ctrBlocks(b, dst, src, low, high)
	}
}

func ctrBlocks1(b *Block, to, from *[16]byte, low, high uint64) {
	xorCounter(b, to[:], from[:], low, high)
}
func ctrBlocks2(b *Block, to, from *[32]byte, low, high uint64) {
	xorCounter(b, to[:], from[:], low, high)
}
func ctrBlocks4(b *Block, to, from *[64]byte, low, high uint64) {
	xorCounter(b, to[:], from[:], low, high)
}
func ctrBlocks8(b *Block, to, from *[128]byte, low, high uint64) {
	xorCounter(b, to[:], from[:], low, high)
}

// The callers of these two have checked that src is whole blocks, and that dst is as long.

func cryptBlocksEnc(b *Block, iv *[BlockSize]byte, dst, src []byte) {
	if UsesKernels() {
		chainKernel(b, iv, unsafe.SliceData(dst), unsafe.SliceData(src), len(src))
	} else {
		cryptBlocksEncGeneric(b, iv, dst, src)
	}
}

func cryptBlocksDec(b *Block, iv *[BlockSize]byte, dst, src []byte) {
	if UsesKernels() {
		unchainKernel(b, iv, unsafe.SliceData(dst), unsafe.SliceData(src), len(src))
	} else {
		cryptBlocksDecGeneric(b, iv, dst, src)
	}
}
