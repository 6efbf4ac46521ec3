package sync

import (
	"sync/atomic"
	"unsafe"
)

// What sync asks of the runtime.

// Values of GORT_SEMA_*.
const (
	gortSemaPlain            = 0
	gortSemaRWMutexRead      = 2
	gortSemaRWMutexWrite     = 3
	gortSemaWaitGroup        = 4
	gortSemaWaitGroupDurable = 5
)

//gort:c gort_semacquire
func gortSemacquire(count *uint32, lifo bool, purpose int32)

//gort:c gort_semrelease
func gortSemrelease(count *uint32, handoff bool)

//go:linkname gortAcquire sync.runtime_Semacquire
func gortAcquire(count *uint32) { gortSemacquire(count, false, gortSemaPlain) }

//go:linkname gortAcquireWaitGroup sync.runtime_SemacquireWaitGroup
func gortAcquireWaitGroup(count *uint32, durable bool) {
	if durable {
		gortSemacquire(count, false, gortSemaWaitGroupDurable)
	} else {
		gortSemacquire(count, false, gortSemaWaitGroup)
	}
}

//go:linkname gortAcquireRead sync.runtime_SemacquireRWMutexR
func gortAcquireRead(count *uint32, lifo bool, _ int) {
	gortSemacquire(count, lifo, gortSemaRWMutexRead)
}

//go:linkname gortAcquireWrite sync.runtime_SemacquireRWMutex
func gortAcquireWrite(count *uint32, lifo bool, _ int) {
	gortSemacquire(count, lifo, gortSemaRWMutexWrite)
}

//go:linkname gortRelease sync.runtime_Semrelease
func gortRelease(count *uint32, handoff bool, _ int) { gortSemrelease(count, handoff) }

//gort:c gort_notify_add
func gortNotifyAdd(l *notifyList) uint32

//gort:c gort_notify_wait
func gortNotifyWait(l *notifyList, ticket uint32)

//gort:c gort_notify_one
func gortNotifyOne(l *notifyList)

//gort:c gort_notify_all
func gortNotifyAll(l *notifyList)

//go:linkname gortListAdd sync.runtime_notifyListAdd
func gortListAdd(l *notifyList) uint32 { return gortNotifyAdd(l) }

//go:linkname gortListWait sync.runtime_notifyListWait
func gortListWait(l *notifyList, ticket uint32) { gortNotifyWait(l, ticket) }

//go:linkname gortListNotifyOne sync.runtime_notifyListNotifyOne
func gortListNotifyOne(l *notifyList) { gortNotifyOne(l) }

//go:linkname gortListNotifyAll sync.runtime_notifyListNotifyAll
func gortListNotifyAll(l *notifyList) { gortNotifyAll(l) }

//go:linkname gortListCheck sync.runtime_notifyListCheck
func gortListCheck(size uintptr) {
	if size != unsafe.Sizeof([4]uint64{}) {
		throw("sync.notifyList does not have the size of a gort_notify_list")
	}
}

//go:linkname gortLoadAcquire internal/runtime/atomic.LoadAcquintptr
func gortLoadAcquire(word *uintptr) uintptr { return atomic.LoadUintptr(word) }

//go:linkname gortStoreRelease internal/runtime/atomic.StoreReluintptr
func gortStoreRelease(word *uintptr, value uintptr) { atomic.StoreUintptr(word, value) }

//go:linkname gortRuntimeProcPin runtime.procPin
func gortRuntimeProcPin() int

//go:linkname gortRuntimeProcUnpin runtime.procUnpin
func gortRuntimeProcUnpin()

//go:linkname gortRuntimeRegisterPoolCleanup runtime.registerPoolCleanup
func gortRuntimeRegisterPoolCleanup(cleanup func())

//go:linkname gortRuntimeThrow runtime.throw
func gortRuntimeThrow(message string)

//go:linkname gortRuntimeFatal runtime.fatal
func gortRuntimeFatal(message string)

//go:linkname gortProcPin sync.runtime_procPin
func gortProcPin() int { return gortRuntimeProcPin() }

//go:linkname gortProcUnpin sync.runtime_procUnpin
func gortProcUnpin() { gortRuntimeProcUnpin() }

//go:linkname gortRegisterPoolCleanup sync.runtime_registerPoolCleanup
func gortRegisterPoolCleanup(cleanup func()) { gortRuntimeRegisterPoolCleanup(cleanup) }

//go:linkname gortThrow sync.throw
func gortThrow(message string) { gortRuntimeThrow(message) }

//go:linkname gortFatal sync.fatal
func gortFatal(message string) { gortRuntimeFatal(message) }
