// Bytes that are shifted together are read with one load, also in a loop that mixes several such words.
// RUN: %gort build -emit=llvm-opt -o - %s | FileCheck %s
package main

import "encoding/binary"

// CHECK-LABEL: define {{.*}} @main.anyBit(
// CHECK-NOT: load i8
// CHECK: load {{i64|<}}
// CHECK-NOT: load i8
// CHECK: ret i64
//
//go:noinline
func anyBit(b []byte) (bits uint64) {
	for ; len(b) >= 16; b = b[16:] {
		bits |= binary.LittleEndian.Uint64(b) | binary.LittleEndian.Uint64(b[8:])
	}
	return bits
}

func main() { println(anyBit(make([]byte, 64))) }
