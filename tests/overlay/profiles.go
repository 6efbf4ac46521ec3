// The goroutine profile groups stacks and carries inherited labels. What gort does not record says so.
// RUN: %gort run %s | FileCheck %s
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

func wait() { select {} }

func main() {
	pprof.Do(context.Background(), pprof.Labels("job", "import"), func(context.Context) {
		for range 3 {
			go wait()
		}
	})
	samples := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}, {Name: "/no/such:metric"}}
	for busy := true; busy; busy = samples[0].Value.Uint64() > 0 {
		time.Sleep(50 * time.Millisecond)
		metrics.Read(samples)
	}
	// CHECK:      goroutine profile: total 4
	// CHECK-NEXT: 3 @
	// CHECK-NEXT: # labels: {"job":"import"}
	// CHECK-NEXT: main.wait+{{.*}}profiles.go:[[#@LINE-16]]
	pprof.Lookup("goroutine").WriteTo(os.Stdout, 1)

	// CHECK:      unknown metric true
	fmt.Println("unknown metric", samples[1].Value.Kind() == metrics.KindBad)
	// CHECK-NEXT: gort does not support the block profile
	fmt.Println(pprof.Lookup("block").WriteTo(io.Discard, 1))
	// CHECK-NEXT: gort does not support Go's execution traces
	fmt.Println(trace.Start(io.Discard))
}
