package runtime

import "unsafe"

const (
	signBit      = 1 << 63
	infinityBits = 0x7FF << 52
)

func floatBits(x float64) uint64       { return *(*uint64)(unsafe.Pointer(&x)) }
func floatFrom(bits uint64) float64    { return *(*float64)(unsafe.Pointer(&bits)) }
func magnitude(x float64) float64      { return floatFrom(floatBits(x) &^ signBit) }
func isInfinite(x float64) bool        { return floatBits(x)&^signBit == infinityBits }
func isFinite(x float64) bool          { return floatBits(x)&^signBit < infinityBits }
func withSign(x, sign float64) float64 { return floatFrom(floatBits(x) | floatBits(sign)&signBit) }

// direction shrinks an infinity to one and anything else to zero, and keeps the sign.
func direction(x float64) float64 {
	if isInfinite(x) {
		return withSign(1, x)
	}
	return withSign(0, x)
}

// complex128div divides by Smith's method, which scales by the larger part of the divisor to avoid overflow. Results
// that come out as NaN in both parts are corrected as in Annex G of C99.
func complex128div(dividend, divisor complex128) complex128 {
	a, b, c, d := real(dividend), imag(dividend), real(divisor), imag(divisor)
	var x, y float64
	if magnitude(c) >= magnitude(d) {
		ratio := d / c
		scale := c + ratio*d
		x, y = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		x, y = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if x == x || y == y {
		return complex(x, y)
	}
	factor := floatFrom(infinityBits)
	switch {
	case divisor == 0 && (a == a || b == b):
		return complex(withSign(factor, c)*a, withSign(factor, c)*b)
	case (isInfinite(a) || isInfinite(b)) && isFinite(c) && isFinite(d):
		a, b = direction(a), direction(b)
	case (isInfinite(c) || isInfinite(d)) && isFinite(a) && isFinite(b):
		c, d, factor = direction(c), direction(d), 0
	default:
		return complex(x, y)
	}
	return complex(factor*(a*c+b*d), factor*(b*c-a*d))
}
