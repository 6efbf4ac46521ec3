package maps

import (
	"internal/abi"
	"unsafe"
)

// SetNilAssignError sets what an assignment to a nil map panics with.
func SetNilAssignError(err error) { errNilAssign = err }

//gort:c gort_newobject
func gortNewObject(t *abi.Type) unsafe.Pointer

//gort:c gort_newarray
func gortNewArray(t *abi.Type, count int) unsafe.Pointer

//gort:c gort_typedmemmove
func gortTypedMove(t *abi.Type, to, from unsafe.Pointer)

//gort:c gort_typedmemclr
func gortTypedClear(t *abi.Type, to unsafe.Pointer, count int)

//go:linkname gortRuntimeFatal runtime.fatal
func gortRuntimeFatal(text string)

//go:linkname gortRuntimeRand runtime.rand
func gortRuntimeRand() uint64

//go:linkname gortNewobject internal/runtime/maps.newobject
func gortNewobject(t *abi.Type) unsafe.Pointer { return gortNewObject(abi.Layout(t)) }

//go:linkname gortNewarray internal/runtime/maps.newarray
func gortNewarray(t *abi.Type, count int) unsafe.Pointer { return gortNewArray(t, count) }

//go:linkname gortTypedmemmove internal/runtime/maps.typedmemmove
func gortTypedmemmove(t *abi.Type, to, from unsafe.Pointer) { gortTypedMove(abi.Layout(t), to, from) }

//go:linkname gortTypedmemclr internal/runtime/maps.typedmemclr
func gortTypedmemclr(t *abi.Type, to unsafe.Pointer) { gortTypedClear(abi.Layout(t), to, 1) }

//go:linkname gortFatal internal/runtime/maps.fatal
func gortFatal(text string) { gortRuntimeFatal(text) }

//go:linkname gortRand internal/runtime/maps.rand
func gortRand() uint64 { return gortRuntimeRand() }
