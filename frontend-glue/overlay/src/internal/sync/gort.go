package sync

import _ "unsafe"

// Mutex is a gort_mutex, with the fast paths that <gort/sync.h> lets a compiler inline.

//gort:c gort_mutex_lock
func gortMutexLock(m *Mutex)

//gort:c gort_mutex_try_lock
func gortMutexTryLock(m *Mutex) bool

//gort:c gort_mutex_unlock_slow
func gortMutexUnlockSlow(m *Mutex, state int32) (status int32)

//gort:replace internal/sync.(*Mutex).lockSlow
func gortLockSlow(m *Mutex) { gortMutexLock(m) }

//gort:replace internal/sync.(*Mutex).TryLock
func gortTryLock(m *Mutex) bool { return gortMutexTryLock(m) }

//gort:replace internal/sync.(*Mutex).unlockSlow
func gortUnlockSlow(m *Mutex, state int32) {
	if gortMutexUnlockSlow(m, state) != 0 {
		gortFatal("sync: unlock of unlocked mutex")
	}
}

//go:linkname gortFatal runtime.fatal
func gortFatal(message string)
