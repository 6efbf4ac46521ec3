package runtime

// readMetrics returns the counters and gauges that gort keeps, under their names in runtime/metrics.
func readMetrics() map[string]uint64 {
	var heap collectorStats
	heap.read()
	scheduler := readScheduler()
	objectBytes := heap.allocatedBytes - heap.freedBytes
	return map[string]uint64{
		"/cgo/go-to-c-calls:calls":              0,
		"/gc/cleanups/executed:cleanups":        heap.cleanupsRun,
		"/gc/cleanups/queued:cleanups":          heap.cleanupsQueued,
		"/gc/cycles/automatic:gc-cycles":        heap.cycles - heap.forcedCycles,
		"/gc/cycles/forced:gc-cycles":           heap.forcedCycles,
		"/gc/cycles/total:gc-cycles":            heap.cycles,
		"/gc/finalizers/executed:finalizers":    heap.finalizersRun,
		"/gc/finalizers/queued:finalizers":      heap.finalizersQueued,
		"/gc/heap/allocs:bytes":                 heap.allocatedBytes,
		"/gc/heap/allocs:objects":               heap.allocatedObjects,
		"/gc/heap/frees:bytes":                  heap.freedBytes,
		"/gc/heap/frees:objects":                heap.freedObjects,
		"/gc/heap/goal:bytes":                   heap.goalBytes,
		"/gc/heap/live:bytes":                   heap.liveBytes,
		"/gc/heap/objects:objects":              heap.allocatedObjects - heap.freedObjects,
		"/memory/classes/heap/free:bytes":       heap.mappedBytes - heap.inUseBytes - heap.releasedBytes,
		"/memory/classes/heap/objects:bytes":    objectBytes,
		"/memory/classes/heap/released:bytes":   heap.releasedBytes,
		"/memory/classes/heap/unused:bytes":     heap.inUseBytes - objectBytes,
		"/memory/classes/metadata/other:bytes":  heap.metadataBytes,
		"/memory/classes/total:bytes":           heap.mappedBytes + heap.metadataBytes,
		"/sched/gomaxprocs:threads":             uint64(scheduler.procs),
		"/sched/goroutines-created:goroutines":  uint64(scheduler.created),
		"/sched/goroutines/runnable:goroutines": uint64(scheduler.runnable),
		"/sched/goroutines/running:goroutines":  uint64(scheduler.procs - scheduler.idleProcs),
		"/sched/goroutines:goroutines":          uint64(scheduler.goroutines),
		"/sched/threads/total:threads":          uint64(scheduler.threads),
	}
}
