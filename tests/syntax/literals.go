// A malformed literal is reported at the character that is wrong, and the rest of the file is still checked.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

var (
	// CHECK: :[[#@LINE+1]]:8: error: invalid digit '8' in octal literal
	_ = 078
	// CHECK: :[[#@LINE+1]]:8: error: hexadecimal literal has no digits
	_ = 0x
	// CHECK: :[[#@LINE+1]]:7: error: '_' must separate successive digits
	_ = 1__0
	// CHECK: :[[#@LINE+1]]:11: error: hexadecimal mantissa requires a 'p' exponent
	_ = 0x1.8
	// CHECK: :[[#@LINE+1]]:9: error: invalid radix point in binary literal
	_ = 0b1.0
	// CHECK: :[[#@LINE+1]]:9: error: exponent has no digits
	_ = 1e+
	// CHECK: :[[#@LINE+1]]:6: error: more than one character in rune literal
	_ = 'ab'
	// CHECK: :[[#@LINE+1]]:8: error: unknown escape sequence
	_ = "\q"
	// CHECK: :[[#@LINE+1]]:13: error: escape is invalid Unicode code point U+D800
	_ = "\ud800"
	// CHECK: :[[#@LINE+1]]:11: error: octal escape value 256 > 255
	_ = "\400"

	_ = 078.5 + 0_7 + 0x_Fp-2 + 09i + '\''

	// CHECK: :[[#@LINE+1]]:6: error: undefined: missing
	_ = missing
)
