package synctest

import "unsafe"

// Which bubble each WaitGroup in use belongs to. An association lasts at most as long as its bubble.

var (
	gortAssociations     map[unsafe.Pointer]uintptr
	gortAssociationsLock [2]uint32 // A gort_mutex, since package sync imports this one.
)

//gort:c gort_mutex_lock
func gortLock(mutex *[2]uint32)

//gort:c gort_mutex_unlock
func gortUnlock(mutex *[2]uint32)

//gort:c gort_object_base
func gortObjectBase(address unsafe.Pointer) unsafe.Pointer

//go:linkname gortAssociate internal/synctest.associate
func gortAssociate(p unsafe.Pointer) int {
	// As in Go, a package-level variable belongs to no bubble.
	if gortObjectBase(p) == nil {
		return int(Unbubbled)
	}
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	if bubble, known := gortAssociations[p]; known && bubble != gortBubbleCurrent() {
		return int(OtherBubble)
	}
	if gortAssociations == nil {
		gortAssociations = map[unsafe.Pointer]uintptr{}
	}
	gortAssociations[p] = gortBubbleCurrent()
	return int(CurrentBubble)
}

//go:linkname gortIsAssociated internal/synctest.isAssociated
func gortIsAssociated(p unsafe.Pointer) bool {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	bubble, known := gortAssociations[p]
	return known && bubble == gortBubbleCurrent()
}

//go:linkname gortDisassociate internal/synctest.disassociate
func gortDisassociate(p unsafe.Pointer) {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	delete(gortAssociations, p)
}

func gortDisassociateAll(bubble uintptr) {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	for p, owner := range gortAssociations {
		if owner == bubble {
			delete(gortAssociations, p)
		}
	}
}
