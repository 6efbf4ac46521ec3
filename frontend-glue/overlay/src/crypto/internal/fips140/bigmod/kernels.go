package bigmod

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_words_add_product_1024
//go:noescape
func addProduct1024(z, x *uint, factor uint) uint

//gort:c gort_go_words_add_product_1536
//go:noescape
func addProduct1536(z, x *uint, factor uint) uint

//gort:c gort_go_words_add_product_2048
//go:noescape
func addProduct2048(z, x *uint, factor uint) uint

func hasKernels() bool { return cpu.X86.HasADX && cpu.X86.HasBMI2 }

//go:noinline
func addProductPortably(z, x *uint, y uint, bits int) uint {
	return addMulVVW(unsafe.Slice(z, bits/_W), unsafe.Slice(x, bits/_W), y)
}

func addMulVVW1024(z, x *uint, y uint) uint {
	if hasKernels() {
		return addProduct1024(z, x, y)
	}
	return addProductPortably(z, x, y, 1024)
}

func addMulVVW1536(z, x *uint, y uint) uint {
	if hasKernels() {
		return addProduct1536(z, x, y)
	}
	return addProductPortably(z, x, y, 1536)
}

func addMulVVW2048(z, x *uint, y uint) uint {
	if hasKernels() {
		return addProduct2048(z, x, y)
	}
	return addProductPortably(z, x, y, 2048)
}
