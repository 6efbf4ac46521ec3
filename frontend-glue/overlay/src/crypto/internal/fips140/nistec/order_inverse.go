package nistec

import (
	"crypto/internal/fips140deps/byteorder"
	"errors"
	"math/bits"
)

// A number modulo the order of P-256, lowest word first.
type orderResidue [4]uint64

var groupOrder = orderResidue{0xf3b9cac2fc632551, 0xbce6faada7179e84, 0xffffffffffffffff, 0xffffffff00000000}

// The product of this and the order is -1, modulo 2^64.
const orderFactor = 0xccd1c8aaee00bc4f

// addMultiple adds x*factor to sum, and returns the word that overflows.
//
//gort:inline
func (sum *orderResidue) addMultiple(x *orderResidue, factor uint64) uint64 {
	var high, low orderResidue
	for i := range x {
		high[i], low[i] = bits.Mul64(x[i], factor)
	}
	var carry uint64
	for i := range sum {
		sum[i], carry = bits.Add64(sum[i], low[i], carry)
	}
	top, carry := high[3]+carry, 0
	for i := 1; i < len(sum); i++ {
		sum[i], carry = bits.Add64(sum[i], high[i-1], carry)
	}
	return top + carry
}

// multiply sets z to x*y/2^256, in constant time. y is less than the order.
func (z *orderResidue) multiply(x, y *orderResidue) {
	var sum orderResidue
	var top uint64
	for _, word := range x {
		first := sum.addMultiple(y, word)
		second := sum.addMultiple(&groupOrder, sum[0]*orderFactor)
		sum[0], sum[1], sum[2] = sum[1], sum[2], sum[3]
		sum[3], top = bits.Add64(first, second, top)
	}
	var reduced orderResidue
	var borrow uint64
	for i := range sum {
		reduced[i], borrow = bits.Sub64(sum[i], groupOrder[i], borrow)
	}
	_, borrow = bits.Sub64(top, 0, borrow)
	for i := range z {
		z[i] = reduced[i] ^ (reduced[i]^sum[i])&-borrow
	}
}

// P256OrdInverse returns the inverse of k modulo the order, or 0 for 0, as k to the power of the order less 2.
func P256OrdInverse(k []byte) ([]byte, error) {
	if len(k) != 32 {
		return nil, errors.New("invalid scalar length")
	}
	var x orderResidue
	for i := range x {
		x[i] = byteorder.BEUint64(k[24-8*i:])
	}

	// With R = 2^256: this reduces k to k/R, which is Montgomery's form of k/R^2. Its inverse has the form R^3/k.
	one := orderResidue{1}
	var powers [16]orderResidue
	powers[1].multiply(&x, &one)
	for i := 2; i < len(powers); i++ {
		powers[i].multiply(&powers[i-1], &powers[1])
	}
	exponent := groupOrder
	exponent[0] -= 2
	x = powers[exponent[3]>>60]
	for at := 248; at >= 0; at -= 4 {
		for range 4 {
			x.multiply(&x, &x)
		}
		if digit := exponent[at/64] >> (at % 64) & 15; digit != 0 {
			x.multiply(&x, &powers[digit])
		}
	}
	for range 3 {
		x.multiply(&x, &one)
	}

	inverse := make([]byte, 32)
	for i, word := range x {
		byteorder.BEPutUint64(inverse[24-8*i:], word)
	}
	return inverse, nil
}
