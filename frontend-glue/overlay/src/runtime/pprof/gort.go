package pprof

import (
	"errors"
	"internal/profilerecord"
	"io"
	"runtime"
	"unsafe"
)

//go:linkname gortReadCPUProfile runtime.readCPUProfile
func gortReadCPUProfile() (data []uint64, labels []unsafe.Pointer, ended bool)

//go:linkname gortLabels runtime.profileLabels
func gortLabels() unsafe.Pointer

//go:linkname gortSetLabels runtime.setProfileLabels
func gortSetLabels(labels unsafe.Pointer)

//go:linkname gortStartLine runtime.frameStartLine
func gortStartLine(frame *runtime.Frame) int

//go:linkname gortReadProfile runtime/pprof.readProfile
func gortReadProfile() ([]uint64, []unsafe.Pointer, bool) { return gortReadCPUProfile() }

//go:linkname gortGetProfLabel runtime/pprof.runtime_getProfLabel
func gortGetProfLabel() unsafe.Pointer { return gortLabels() }

//go:linkname gortSetProfLabel runtime/pprof.runtime_setProfLabel
func gortSetProfLabel(labels unsafe.Pointer) { gortSetLabels(labels) }

//go:linkname gortFrameStartLine runtime/pprof.runtime_FrameStartLine
func gortFrameStartLine(frame *runtime.Frame) int { return gortStartLine(frame) }

//go:linkname gortFrameSymbolName runtime/pprof.runtime_FrameSymbolName
func gortFrameSymbolName(frame *runtime.Frame) string { return frame.Function }

// Stacks already have an entry for each inlined frame.
//
//go:linkname gortExpandFinalFrame runtime/pprof.runtime_expandFinalInlineFrame
func gortExpandFinalFrame(stack []uintptr) []uintptr { return stack }

//go:linkname gortThreadCreations runtime.pprof_threadCreateInternal
func gortThreadCreations(records []profilerecord.StackRecord) (n int, ok bool) {
	n, _ = runtime.ThreadCreateProfile(nil)
	return n, n <= len(records)
}

func gortUnsupported(profile string) error {
	return errors.New("pprof: gort does not support the " + profile + " profile")
}

//gort:replace runtime/pprof.writeBlock
func gortWriteBlock(io.Writer, int) error { return gortUnsupported("block") }

//gort:replace runtime/pprof.writeMutex
func gortWriteMutex(io.Writer, int) error { return gortUnsupported("mutex") }

//gort:replace runtime/pprof.writeGoroutineLeak
func gortWriteLeaks(io.Writer, int) error { return gortUnsupported("goroutineleak") }

//go:linkname gortLeakCount runtime/pprof.runtime_goroutineleakcount
func gortLeakCount() int { return 0 }
