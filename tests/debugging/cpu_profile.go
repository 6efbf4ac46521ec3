// A CPU profile opens in go tool pprof, with an inlined function, its caller, their lines and the goroutine's label.
// RUN: %gort build -o %t %s
// RUN: %t > %t.profile
// RUN: %go tool pprof -top -lines -cum %t.profile | FileCheck %s
// RUN: %go tool pprof -tags %t.profile | FileCheck %s --check-prefix=TAGS
package main

import (
	"context"
	"os"
	"runtime/pprof"
)

// CHECK-DAG: main.scramble {{.*}}cpu_profile.go:[[#@LINE+1]] (inline)
func scramble(x uint64) uint64 { return x*x*x + x>>7 + 1 }

//go:noinline
func work(x uint64) uint64 {
	for range 100_000_000 {
		// CHECK-DAG: main.work {{.*}}cpu_profile.go:[[#@LINE+1]]
		x = scramble(x)
	}
	return x
}

var result uint64

func main() {
	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		panic(err)
	}
	// TAGS: job:
	// TAGS-NEXT: scrambling
	// CHECK-DAG: main.main {{.*}}cpu_profile.go:[[#@LINE+1]]
	pprof.Do(context.Background(), pprof.Labels("job", "scrambling"), func(context.Context) { result = work(result) })
	pprof.StopCPUProfile()
}
