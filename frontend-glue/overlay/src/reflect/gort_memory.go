package reflect

import (
	"internal/abi"
	"internal/runtime/math"
	"internal/unsafeheader"
	"unsafe"
)

// What reflect asks of the runtime about memory.

//gort:c gort_newobject
func gortNewObject(t *abi.Type) unsafe.Pointer

//gort:c gort_newarray
func gortNewArray(t *abi.Type, count int) unsafe.Pointer

//gort:c gort_memmove
func gortMove(to, from unsafe.Pointer, size uintptr)

//gort:c gort_typedmemmove
func gortTypedMove(t *abi.Type, to, from unsafe.Pointer)

//gort:c gort_typedslicecopy
func gortTypedCopy(t *abi.Type, to, from unsafe.Pointer, count int)

//gort:c gort_typedmemclr
func gortTypedClear(t *abi.Type, to unsafe.Pointer, count int)

//gort:c gort_memclr_pointers
func gortClearPointers(to unsafe.Pointer, size uintptr)

//go:linkname gortGrow runtime.growslice
func gortGrow(old unsafe.Pointer, oldLen, oldCap, newLen int, elem *abi.Type) (data unsafe.Pointer, capacity int)

//go:linkname gortPanicPlain runtime.panicPlain
func gortPanicPlain(text string)

//go:linkname gortPanicUnsafeSlice runtime.panicunsafeslice
func gortPanicUnsafeSlice(isString, pointerIsNil bool)

//go:linkname gortNew reflect.unsafe_New
func gortNew(t *abi.Type) unsafe.Pointer { return gortNewObject(abi.Layout(t)) }

//go:linkname gortNewarray reflect.unsafe_NewArray
func gortNewarray(t *abi.Type, count int) unsafe.Pointer {
	const maxAlloc = 1 << 48
	if size, overflow := math.MulUintptr(t.Size_, uintptr(count)); overflow || size > maxAlloc || count < 0 {
		gortPanicPlain("runtime: allocation size out of range")
	}
	return gortNewArray(abi.Layout(t), count)
}

//go:linkname gortMemmove reflect.memmove
func gortMemmove(to, from unsafe.Pointer, size uintptr) { gortMove(to, from, size) }

//go:linkname gortTypedmemmove reflect.typedmemmove
func gortTypedmemmove(t *abi.Type, to, from unsafe.Pointer) { gortTypedMove(abi.Layout(t), to, from) }

//go:linkname gortTypedmemclr reflect.typedmemclr
func gortTypedmemclr(t *abi.Type, to unsafe.Pointer) { gortTypedClear(abi.Layout(t), to, 1) }

//go:linkname gortTypedarrayclear reflect.typedarrayclear
func gortTypedarrayclear(t *abi.Type, to unsafe.Pointer, count int) {
	gortTypedClear(abi.Layout(t), to, count)
}

//go:linkname gortTypedmemclrpartial reflect.typedmemclrpartial
func gortTypedmemclrpartial(_ *abi.Type, to unsafe.Pointer, _, size uintptr) {
	gortClearPointers(to, size)
}

//go:linkname gortTypedslicecopy reflect.typedslicecopy
func gortTypedslicecopy(t *abi.Type, to, from unsafeheader.Slice) int {
	count := min(to.Len, from.Len)
	gortTypedCopy(abi.Layout(t), to.Data, from.Data, count)
	return count
}

// gortGrowslice makes room for extra more elements, and keeps those between the length and the old capacity.
//
//go:linkname gortGrowslice reflect.growslice
func gortGrowslice(t *abi.Type, old unsafeheader.Slice, extra int) unsafeheader.Slice {
	needed := old.Len + extra
	data, capacity := gortGrow(old.Data, old.Cap, old.Cap, needed, abi.Layout(t))
	if !t.Pointers() {
		gortTypedClear(t, unsafe.Add(data, uintptr(old.Cap)*t.Size_), needed-old.Cap)
	}
	return unsafeheader.Slice{Data: data, Len: old.Len, Cap: capacity}
}

//go:linkname gortUnsafeslice reflect.unsafeslice
func gortUnsafeslice(t *abi.Type, data unsafe.Pointer, length int) {
	size, overflow := math.MulUintptr(t.Size_, uintptr(length))
	if length < 0 || overflow || size > -uintptr(data) || data == nil && length > 0 {
		gortPanicUnsafeSlice(false, data == nil && length > 0)
	}
}

// Only cgo makes pointers that must stay out of the heap.
//
//go:linkname gortVerifyNotInHeapPtr reflect.verifyNotInHeapPtr
func gortVerifyNotInHeapPtr(uintptr) bool { return true }
