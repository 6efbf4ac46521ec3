// Strings, runes and complex division handle their edge cases, and append grows slices to gc's capacities.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

var (
	kept       []byte
	keptNodes  []*int
	keptString string
	zero       complex128
)

//go:noinline
func keepSum(a, b string) { keptString = a + b }

//go:noinline
func keepFromStack(text []byte) { keepSum(string(text), "") }

func main() {
	// Overlong, surrogate, too large and truncated sequences decode one byte at a time.
	// CHECK:      2 3 4 2 4
	println(len([]rune("\xc0\x80"+keptString)), len([]rune("\xed\xa0\x80"+keptString)),
		len([]rune("\xf4\x90\x80\x80"+keptString)), len([]rune("\xe2\x82"+keptString)), len([]rune("aé€😀"+keptString)))
	// CHECK-NEXT: true
	println(string([]rune{'a', -1, 0xD800, 0x110000, '😀'}) == "a\uFFFD\uFFFD\uFFFD😀")

	keepFromStack([]byte("first"))
	first := keptString
	keepFromStack([]byte("other"))
	// CHECK-NEXT: first other
	println(first, keptString)

	// CHECK-NEXT: (+Inf-Infi) (NaN+NaNi) (0-0i)
	println((1-1i)/zero, zero/zero, (1+zero)/((1+1i)/zero))

	for range 1000 {
		kept, keptNodes = append(kept, 0), append(keptNodes, nil)
	}
	// CHECK-NEXT: 1408 1023
	println(cap(kept), cap(keptNodes))
}
