package abi

import "unsafe"

// Layout returns what libgort needs to allocate or copy a t: a descriptor whose GCData is a pointer mask. That is t
// itself, unless its mask is so long that the compiler or reflect left a word in its place, to be filled on demand.
func Layout(t *Type) *Type {
	if t.TFlag&TFlagGCMaskOnDemand == 0 {
		return t
	}
	cached := (**Type)(unsafe.Pointer(t.GCData))
	if *cached == nil {
		*cached = buildLayout(t) // A race makes two equal ones, and objects keep theirs alive.
	}
	return *cached
}

//go:noinline
func buildLayout(t *Type) *Type {
	mask := make([]uint64, (t.PtrBytes/8+63)/64)
	markPointers(mask, 0, t)
	return &Type{Size_: t.Size_, PtrBytes: t.PtrBytes, Align_: t.Align_, GCData: (*byte)(unsafe.Pointer(&mask[0]))}
}

// markPointers sets the bits for a t that starts at word first.
func markPointers(mask []uint64, first uintptr, t *Type) {
	switch {
	case t.TFlag&TFlagGCMaskOnDemand == 0:
		for word := range t.PtrBytes / 8 {
			bit := *(*byte)(unsafe.Add(unsafe.Pointer(t.GCData), word/8)) >> (word % 8) & 1
			mask[(first+word)/64] |= uint64(bit) << ((first + word) % 64)
		}
	case t.Kind() == Array:
		for i := range t.ArrayType().Len {
			markPointers(mask, first+i*t.Elem().Size_/8, t.Elem())
		}
	default:
		for _, field := range t.StructType().Fields {
			markPointers(mask, first+field.Offset/8, field.Typ)
		}
	}
}
