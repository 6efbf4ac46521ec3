// Constants, conversions and built-in functions follow the type argument of each instance.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

import "unsafe"

type Number interface {
	~int8 | ~uint64 | ~float32 | ~float64 | ~complex128
}
type Real interface {
	~int8 | ~uint64 | ~float32 | ~float64
}
type Text interface{ ~string | ~[]byte }
type Flag bool

const typedFloat float64 = 2
const typedInt int = 100

func half[T Number]() T                     { return T(1) / 2 }
func fromTyped[T Number]() (T, T)           { return T(typedFloat), T(typedInt) }
func tenth[T ~float32 | ~float64]() float64 { var x T = 0.1; return float64(x) }
func top[T ~uint64 | ~float32]() T          { return 1 << 63 }
func letter[T ~string | ~int32]() T         { return T('x') }
func text[T Text]() T                       { return T("héllo") }
func shifted[T ~int8 | ~uint64](s uint) T   { return 1<<s + T(1<<s) }
func less[B ~bool, T Real](a, b T) B        { return a < b }
func found[B ~bool](m map[int]int) (ok B)   { _, ok = m[1]; return }
func clamp[T Real](x T) T                   { return min(max(x, 1), 10) }
func next[T Number](x T) T                  { x++; x *= 2; return -x }
func size[T any](x T) (uintptr, uintptr) {
	var s struct {
		a byte
		t T
	}
	return unsafe.Sizeof(x), unsafe.Offsetof(s.t)
}
func length[T ~[2]int | ~*[3]int | ~string | ~map[int]int | ~chan int](x T) int { return len(x) }
func tail[T Text](x T) (T, byte)                                                { return x[1:], x[0] }
func join[T Text](x T) string                                                   { b := append([]byte("<"), x...); copy(b[1:], x[1:]); return string(b) }
func null[T ~*int | ~[]int | ~func()]() bool                                    { var x T = nil; return x == nil && T(nil) == nil }
func to[U, T Real](x T) U                                                       { return U(x) }
func toArray[A ~[2]int | ~*[2]int](s []int) int                                 { a := A(s); s[0]++; return a[0] }
func count[T ~int8](n T) (sum T) {
	for i := range n {
		sum += i
	}
	return
}
func classify[T ~int8 | ~float64](x T) string {
	switch x {
	case 1:
		return "one"
	case 2, 3:
		return "few"
	}
	return "many"
}

func main() {
	// CHECK: 0 0.5 (0.5+0i)
	println(half[int8](), half[float32](), half[complex128]())
	// CHECK-NEXT: 2 100
	println(fromTyped[int8]())
	// CHECK-NEXT: (2+0i) (100+0i)
	println(fromTyped[complex128]())
	// CHECK-NEXT: 0.10000000149011612 0.1
	println(tenth[float32](), tenth[float64]())
	// CHECK-NEXT: 9223372036854775808 9.223372e+18
	println(top[uint64](), top[float32]())
	// CHECK-NEXT: x 120
	println(letter[string](), letter[rune]())
	// CHECK-NEXT: héllo 6
	println(text[string](), len(text[[]byte]()))
	// CHECK-NEXT: -128 128
	println(shifted[int8](6), shifted[uint64](6))
	// CHECK-NEXT: true true
	println(less[Flag](1.5, 2), found[Flag](map[int]int{1: 0}))
	// CHECK-NEXT: 1 10 0 (-2-2i)
	println(clamp(int8(-3)), clamp(12.5), next(int8(127)), next(1i))
	// CHECK-NEXT: 16 8
	println(size("s"))
	// CHECK-NEXT: 2 2
	println(size(int16(0)))
	// CHECK-NEXT: 2 3 4 0
	println(length([2]int{}), length((*[3]int)(nil)), length("four"), length(map[int]int(nil)))
	// CHECK-NEXT: bc 97
	println(tail("abc"))
	// CHECK-NEXT: <bcc <bcc
	println(join("abc"), join([]byte("abc")))
	// CHECK-NEXT: true true true
	println(null[*int](), null[[]int](), null[func()]())
	// CHECK-NEXT: 2 1.8446744e+19 18446744073709551615
	println(to[int8](2.9), to[float32](uint64(1<<64-1)), to[uint64](int8(-1)))
	// CHECK-NEXT: 1 2
	println(toArray[[2]int]([]int{1, 2}), toArray[*[2]int]([]int{1, 2}))
	// CHECK-NEXT: 10 few one many
	println(count(int8(5)), classify(int8(3)), classify(1.0), classify(2.5))
}
