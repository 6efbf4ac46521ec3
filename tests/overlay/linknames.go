// Names of the runtime that well-known packages reach by linkname are there.
// RUN: %gort run %s 2>&1 | FileCheck %s
package main

import "unsafe"

//go:linkname nanotime1 runtime.nanotime1
func nanotime1() int64

//go:linkname cputicks runtime.cputicks
func cputicks() int64

//go:linkname fastrandn runtime.fastrandn
func fastrandn(uint32) uint32

//go:linkname memclr runtime.memclrNoHeapPointers
func memclr(unsafe.Pointer, uintptr)

func main() {
	bytes := [3]byte{1, 2, 3}
	memclr(unsafe.Pointer(&bytes), 2)
	// CHECK: true true true 0 0 3
	println(nanotime1() > 0, cputicks() <= cputicks(), fastrandn(5) < 5, bytes[0], bytes[1], bytes[2])
}
