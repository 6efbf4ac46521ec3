package bigmod

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_words_add_product
//go:noescape
func addProductOfWords(z, x, y *uint, count int, factor, carry uint) uint

func addProduct(z, x *uint, y uint, bits int) uint {
	count := bits / _W
	if cpu.X86.HasADX && cpu.X86.HasBMI2 {
		return addProductOfWords(z, z, x, count, y, 0)
	}
	return addMulVVW(unsafe.Slice(z, count), unsafe.Slice(x, count), y)
}

func addMulVVW1024(z, x *uint, y uint) uint { return addProduct(z, x, y, 1024) }
func addMulVVW1536(z, x *uint, y uint) uint { return addProduct(z, x, y, 1536) }
func addMulVVW2048(z, x *uint, y uint) uint { return addProduct(z, x, y, 2048) }
