package big

import (
	"internal/cpu"
	"unsafe"
)

//gort:c gort_go_words_add
//go:noescape
func addWords(z, x, y *Word, count int) Word

//gort:c gort_go_words_subtract
//go:noescape
func subtractWords(z, x, y *Word, count int) Word

//gort:c gort_go_words_add_product
//go:noescape
func addProductOfWords(z, x, y *Word, count int, factor, carry Word) Word

// firstOf checks that x is as long as the result z.
func firstOf(x, z []Word) *Word { return unsafe.SliceData(x[:len(z):len(x)]) }

//gort:replace math/big.addVV
func addVectors(z, x, y []Word) Word {
	return addWords(unsafe.SliceData(z), firstOf(x, z), firstOf(y, z), len(z))
}

//gort:replace math/big.subVV
func subtractVectors(z, x, y []Word) Word {
	return subtractWords(unsafe.SliceData(z), firstOf(x, z), firstOf(y, z), len(z))
}

//gort:replace math/big.addMulVVWW
func addProduct(z, x, y []Word, factor, carry Word) Word {
	if len(z) < 4 || !cpu.X86.HasADX || !cpu.X86.HasBMI2 {
		return addMulVVWW_g(z, x, y, factor, carry)
	}
	return addProductOfWords(&z[0], firstOf(x, z), firstOf(y, z), len(z), factor, carry)
}
