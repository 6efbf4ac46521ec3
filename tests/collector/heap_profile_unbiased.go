// Runs of objects that are cut short, by a collection or by ReadMemStats, do not inflate the heap profile.
// RUN: %gort run %s | FileCheck %s
// CHECK: within a quarter
package main

import (
	"fmt"
	"runtime"
)

const rate, size, count = 16 << 10, 64, 200_000

var sink *[size]byte

func main() {
	runtime.MemProfileRate = rate
	for i := range count {
		sink = new([size]byte)
		if i%4 == 0 {
			runtime.ReadMemStats(&stats)
		}
	}
	runtime.GC()
	runtime.GC()
	records := make([]runtime.MemProfileRecord, 1000)
	n, _ := runtime.MemProfile(records, true)
	var samples int64
	for _, record := range records[:n] {
		if record.AllocBytes == record.AllocObjects*size {
			samples += record.AllocObjects
		}
	}
	if estimate := samples * rate / size; estimate > count*3/4 && estimate < count*5/4 {
		fmt.Println("within a quarter")
	} else {
		fmt.Println("estimated", estimate, "of", count)
	}
}

var stats runtime.MemStats
