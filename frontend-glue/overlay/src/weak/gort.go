package weak

import "unsafe"

//gort:c gort_weak_make
func gortWeakMake(address unsafe.Pointer) unsafe.Pointer

//gort:c gort_weak_get
func gortWeakGet(weak unsafe.Pointer) unsafe.Pointer

//go:linkname gortRegister weak.runtime_registerWeakPointer
func gortRegister(address unsafe.Pointer) unsafe.Pointer { return gortWeakMake(address) }

//go:linkname gortMakeStrong weak.runtime_makeStrongFromWeak
func gortMakeStrong(weak unsafe.Pointer) unsafe.Pointer { return gortWeakGet(weak) }
