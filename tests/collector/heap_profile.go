// The heap profile says which line allocated what is still in use.
// RUN: %gort run %s | FileCheck %s
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var kept [100]*[48]byte

//go:noinline
func retain() {
	for i := range 300 {
		// CHECK: 100: 4800 [300: 14400] @ 0x
		// CHECK-NEXT: main.retain{{.*}}heap_profile.go:[[#@LINE+1]]
		kept[i%100] = new([48]byte)
	}
}

func main() {
	runtime.MemProfileRate = 1
	runtime.GC()
	retain()
	runtime.GC()
	pprof.Lookup("heap").WriteTo(os.Stdout, 1)
}
