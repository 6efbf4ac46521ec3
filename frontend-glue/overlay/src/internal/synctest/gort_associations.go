package synctest

import "unsafe"

// Which bubble each WaitGroup in use belongs to. The keys are weak pointers, and the value is gortEnded once the
// bubble has, since its handle will be used again.

const gortEnded = 1

var (
	gortAssociations     map[unsafe.Pointer]uintptr
	gortAssociationsLock [2]uint32 // A gort_mutex, since package sync imports this one.
)

//gort:c gort_mutex_lock
func gortLock(mutex *[2]uint32)

//gort:c gort_mutex_unlock
func gortUnlock(mutex *[2]uint32)

//gort:c gort_weak_make
func gortWeakMake(address unsafe.Pointer) unsafe.Pointer

//gort:c gort_weak_get
func gortWeakGet(weak unsafe.Pointer) unsafe.Pointer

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
	if bubble, known := gortAssociations[gortWeakMake(p)]; known && bubble != gortBubbleCurrent() {
		return int(OtherBubble)
	}
	if gortAssociations == nil {
		gortAssociations = map[unsafe.Pointer]uintptr{}
	}
	gortAssociations[gortWeakMake(p)] = gortBubbleCurrent()
	return int(CurrentBubble)
}

//go:linkname gortIsAssociated internal/synctest.isAssociated
func gortIsAssociated(p unsafe.Pointer) bool {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	bubble, known := gortAssociations[gortWeakMake(p)]
	return known && bubble == gortBubbleCurrent()
}

//go:linkname gortDisassociate internal/synctest.disassociate
func gortDisassociate(p unsafe.Pointer) {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	delete(gortAssociations, gortWeakMake(p))
}

func gortEndAssociations(bubble uintptr) {
	gortLock(&gortAssociationsLock)
	defer gortUnlock(&gortAssociationsLock)
	for weak, owner := range gortAssociations {
		if gortWeakGet(weak) == nil {
			delete(gortAssociations, weak)
		} else if owner == bubble {
			gortAssociations[weak] = gortEnded
		}
	}
}
