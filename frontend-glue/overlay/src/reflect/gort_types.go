package reflect

import (
	"internal/abi"
	"internal/bytealg"
	"slices"
	"sync"
	"unsafe"
)

// What reflect asks of the runtime about type descriptors.

//go:linkname gortResolveOff runtime.resolveOff
func gortResolveOff(offset int32) unsafe.Pointer

//go:linkname gortAddOff runtime.addReflectOff
func gortAddOff(object unsafe.Pointer) int32

//go:linkname gortTypeLinks runtime.typeLinks
func gortTypeLinks() (first, end **abi.Type)

//go:linkname gortAssertItab runtime.assertitab
func gortAssertItab(inter, t, static *abi.Type) *abi.ITab

//go:linkname gortHash runtime.typehash
func gortHash(t *abi.Type, p unsafe.Pointer, seed uintptr) uintptr

//go:linkname gortResolveNameOff reflect.resolveNameOff
func gortResolveNameOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return gortResolveOff(offset) }

//go:linkname gortResolveTypeOff reflect.resolveTypeOff
func gortResolveTypeOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return gortResolveOff(offset) }

//go:linkname gortResolveTextOff reflect.resolveTextOff
func gortResolveTextOff(_ unsafe.Pointer, offset int32) unsafe.Pointer { return gortResolveOff(offset) }

//go:linkname gortAddReflectOff reflect.addReflectOff
func gortAddReflectOff(object unsafe.Pointer) int32 { return gortAddOff(object) }

//go:linkname gortTypehash reflect.typehash
func gortTypehash(t *abi.Type, p unsafe.Pointer, seed uintptr) uintptr { return gortHash(t, p, seed) }

//go:linkname gortIfaceE2I reflect.ifaceE2I
func gortIfaceE2I(inter *abi.Type, from abi.EmptyInterface, to *abi.NonEmptyInterface) {
	*to = abi.NonEmptyInterface{ITab: gortAssertItab(inter, from.Type, nil), Data: from.Data}
}

// The linker leaves the type links in no order, so they are sorted when first used.
var gortLinks struct {
	once    sync.Once
	bases   [1]unsafe.Pointer // Nil, since offsets are addresses.
	offsets [1][]int32
}

//go:linkname gortTypelinks reflect.typelinks
func gortTypelinks() (bases []unsafe.Pointer, offsets [][]int32) {
	gortLinks.once.Do(gortSortTypeLinks)
	return gortLinks.bases[:], gortLinks.offsets[:]
}

func gortSortTypeLinks() {
	first, end := gortTypeLinks()
	types := unsafe.Slice(first, (uintptr(unsafe.Pointer(end))-uintptr(unsafe.Pointer(first)))/unsafe.Sizeof(first))
	offsets := make([]int32, len(types))
	for i, t := range types {
		offsets[i] = int32(uintptr(unsafe.Pointer(t)))
	}
	spelling := func(offset int32) string { return stringFor((*abi.Type)(gortResolveOff(offset))) }
	slices.SortFunc(offsets, func(a, b int32) int { return bytealg.CompareString(spelling(a), spelling(b)) })
	gortLinks.offsets[0] = slices.Compact(offsets)
}

//gort:c gort_object_size
func gortObjectSize(address unsafe.Pointer) uintptr

// gortPointerWords has a byte for each word of the heap object at pointer, set where the layout that it was allocated
// with has a pointer. The package's tests compare those layouts with what they expect.
//
//go:linkname gortPointerWords reflect.gcbits
func gortPointerWords(pointer abi.EmptyInterface) []byte {
	t := abi.Layout(pointer.Type.Elem())
	words := make([]byte, gortObjectSize(pointer.Data)/8)
	for i := 0; i < len(words) && t.Pointers(); i++ {
		if word := uintptr(i) % (t.Size_ / 8); word < t.PtrBytes/8 {
			words[i] = t.GcSlice(word/8, word/8+1)[0] >> (word % 8) & 1
		}
	}
	return words
}
