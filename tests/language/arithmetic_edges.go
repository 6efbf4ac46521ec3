// The cases that LLVM leaves undefined have Go's results, even once they are inlined and folded.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

func divide[T int8 | int64](a, b T) (T, T)           { return a / b, a % b }
func shift(x int32, n uint64) (int32, int32, uint32) { return x << n, x >> n, uint32(x) >> n }
func truncate(f float64) (int64, int32, uint64)      { return int64(f), int32(f), uint64(f) }

func main() {
	// CHECK: -128 0
	println(divide[int8](-128, -1))
	// CHECK-NEXT: -9223372036854775808 0
	println(divide[int64](-1<<63, -1))
	// CHECK-NEXT: 0 -1 0
	println(shift(-5, 1<<32))
	// CHECK-NEXT: -9223372036854775808 -2147483648 10000000000000000000
	println(truncate(1e19))
}
