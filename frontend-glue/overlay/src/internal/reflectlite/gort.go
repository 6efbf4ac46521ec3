package reflectlite

import (
	"internal/abi"
	"unsafe"
)

//go:linkname gortResolveOff runtime.resolveOff
func gortResolveOff(offset int32) unsafe.Pointer

//go:linkname gortAssertItab runtime.assertitab
func gortAssertItab(inter, t, static *abi.Type) *abi.ITab

//gort:c gort_chan_len
func gortChanLen(ch unsafe.Pointer) int

//gort:c gort_newobject
func gortNewObject(t *abi.Type) unsafe.Pointer

//gort:c gort_typedmemmove
func gortTypedMove(t *abi.Type, to, from unsafe.Pointer)

//go:linkname gortResolveNameOff internal/reflectlite.resolveNameOff
func gortResolveNameOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return gortResolveOff(offset) }

//go:linkname gortResolveTypeOff internal/reflectlite.resolveTypeOff
func gortResolveTypeOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return gortResolveOff(offset) }

//go:linkname gortChanlen internal/reflectlite.chanlen
func gortChanlen(ch unsafe.Pointer) int { return gortChanLen(ch) }

//go:linkname gortMaplen internal/reflectlite.maplen
func gortMaplen(m unsafe.Pointer) int { return len(*(*map[int]int)(unsafe.Pointer(&m))) }

//go:linkname gortNew internal/reflectlite.unsafe_New
func gortNew(t *abi.Type) unsafe.Pointer { return gortNewObject(abi.Layout(t)) }

//go:linkname gortTypedmemmove internal/reflectlite.typedmemmove
func gortTypedmemmove(t *abi.Type, to, from unsafe.Pointer) { gortTypedMove(abi.Layout(t), to, from) }

//go:linkname gortIfaceE2I internal/reflectlite.ifaceE2I
func gortIfaceE2I(inter *abi.Type, from abi.EmptyInterface, to *abi.NonEmptyInterface) {
	*to = abi.NonEmptyInterface{ITab: gortAssertItab(inter, from.Type, nil), Data: from.Data}
}
