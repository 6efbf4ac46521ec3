// A fault in mapped memory is fatal, unless the goroutine asked for a panic.
// RUN: %gort build -o %t %s
// RUN: not %t 2>&1 | FileCheck %s
package main

import (
	"runtime/debug"
	"syscall"
	"unsafe"
)

func write(page []byte) {
	defer func() {
		fault := recover().(interface{ Addr() uintptr })
		println("offset", fault.Addr()-uintptr(unsafe.Pointer(&page[0])))
	}()
	page[9] = 1
}

func main() {
	page, _ := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	debug.SetPanicOnFault(true)
	// CHECK: offset 9
	write(page)
	debug.SetPanicOnFault(false)
	// CHECK-NEXT: unexpected fault address 0x
	// CHECK-NEXT: fatal error: fault
	// CHECK-NEXT: [signal SIGSEGV: segmentation violation code=0x2 addr=0x
	// CHECK:      main.write(
	// CHECK-NEXT: faults.go:[[#@LINE-13]]
	write(page)
}
