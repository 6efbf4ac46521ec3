// GOGC, GOMEMLIMIT and gctrace mean what they do in Go, and running out of memory is Go's fatal error.
// RUN: %gort build -o %t %s
// RUN: env GODEBUG=gctrace=1 %t 2>&1 | FileCheck %s --check-prefix=TRACE
// RUN: env GOGC=off %t 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: env GOGC=off GOMEMLIMIT=20MiB %t 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: env GOMEMLIMIT=20MB not %t 2>&1 | FileCheck %s --check-prefix=MALFORMED
// RUN: not sh -c 'ulimit -v 400000; exec %t hoard' 2>&1 | FileCheck %s --check-prefix=EXHAUSTED

// TRACE: gc 1 @{{[0-9.]+}}s {{[0-9]+}}%: {{[0-9.+]+}} ms clock, {{[0-9.+/]+}} ms cpu, {{[0-9]+->[0-9]+->[0-9]+}} MB, 8 MB goal
// OFF: collected false, small false
// LIMIT: collected true, small true
// MALFORMED: fatal error: malformed GOMEMLIMIT
// EXHAUSTED: runtime: out of memory: cannot allocate
// EXHAUSTED-NEXT: fatal error: out of memory
package main

import (
	"os"
	"runtime"
)

var kept [][]byte

func main() {
	for len(os.Args) > 1 {
		kept = append(kept, make([]byte, 4<<20))
	}
	for range 8000 {
		kept = append(kept[:0], make([]byte, 8000))
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	print("collected ", stats.NumGC > 0, ", small ", stats.HeapSys-stats.HeapReleased <= 20<<20, "\n")
}
