// A value too large to move inline is copied and cleared by the C library.
// RUN: %gort build -emit=asm -o - %s | FileCheck %s
package main

type block [4096]byte

// CHECK-LABEL: main.move:
// CHECK: call{{.*}} mem{{cpy|move}}
// CHECK: call{{.*}} memset
//
//go:noinline
func move(to, from *block) {
	*to = *from
	*from = block{}
}

func main() { move(new(block), new(block)) }
