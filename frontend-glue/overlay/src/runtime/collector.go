package runtime

import "unsafe"

//gort:c gort_gc
func collect()

//gort:c gort_gc_set_start_hook
func setCollectionHook(hook uintptr)

//gort:c gort_gc_read_stats
//go:noescape
func readCollectorStats(stats *collectorStats)

// GC runs a whole collection, and returns when it is over.
//
//go:noinline
func GC() {
	clearSavedRegisters()
	collect()
}

var poolCleanup func()

func registerPoolCleanup(cleanup func()) {
	poolCleanup = cleanup
	setCollectionHook(funcPC(runPoolCleanup))
}

func runPoolCleanup() { poolCleanup() }

// collectorStats is a gort_gc_stats.
type collectorStats struct {
	size                                                         uintptr
	allocatedBytes, allocatedObjects, freedBytes, freedObjects   uint64
	liveBytes, goalBytes                                         uint64
	mappedBytes, inUseBytes, releasedBytes, metadataBytes        uint64
	cycles, forcedCycles, lastEnd, totalPause, totalWork         uint64
	cpuFraction                                                  float64
	pauses, pauseEnds                                            [256]uint64
	finalizersQueued, finalizersRun, cleanupsQueued, cleanupsRun uint64
	classes                                                      [68]struct{ size, allocated, freed uint64 }
}

func (stats *collectorStats) read() {
	stats.size = unsafe.Sizeof(*stats)
	readCollectorStats(stats)
}

// MemStats has the fields of Go's. Those that describe structures which gort lacks are zero.
type MemStats struct {
	Alloc, TotalAlloc, Sys, Lookups, Mallocs, Frees                    uint64
	HeapAlloc, HeapSys, HeapIdle, HeapInuse, HeapReleased, HeapObjects uint64
	StackInuse, StackSys, MSpanInuse, MSpanSys, MCacheInuse, MCacheSys uint64
	BuckHashSys, GCSys, OtherSys, NextGC, LastGC, PauseTotalNs         uint64
	PauseNs, PauseEnd                                                  [256]uint64
	NumGC, NumForcedGC                                                 uint32
	GCCPUFraction                                                      float64
	EnableGC, DebugGC                                                  bool
	BySize                                                             [61]struct {
		Size           uint32
		Mallocs, Frees uint64
	}
}

// ReadMemStats fills in m with exact figures. It stops the world briefly.
func ReadMemStats(m *MemStats) {
	var stats collectorStats
	stats.read()
	inUse := stats.allocatedBytes - stats.freedBytes
	*m = MemStats{
		Alloc: inUse, TotalAlloc: stats.allocatedBytes, Sys: stats.mappedBytes + stats.metadataBytes,
		Mallocs: stats.allocatedObjects, Frees: stats.freedObjects,
		HeapAlloc: inUse, HeapSys: stats.mappedBytes, HeapIdle: stats.mappedBytes - stats.inUseBytes,
		HeapInuse: stats.inUseBytes, HeapReleased: stats.releasedBytes,
		HeapObjects: stats.allocatedObjects - stats.freedObjects,
		GCSys:       stats.metadataBytes, NextGC: stats.goalBytes, LastGC: stats.lastEnd,
		PauseTotalNs: stats.totalPause, PauseNs: stats.pauses, PauseEnd: stats.pauseEnds,
		NumGC: uint32(stats.cycles), NumForcedGC: uint32(stats.forcedCycles),
		GCCPUFraction: stats.cpuFraction, EnableGC: true,
	}
	for i := 1; i < len(m.BySize); i++ {
		class, entry := &stats.classes[i], &m.BySize[i]
		entry.Size, entry.Mallocs, entry.Frees = uint32(class.size), class.allocated, class.freed
	}
}
