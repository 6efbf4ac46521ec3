package reflectlite

import (
	"internal/unsafeheader"
	"unsafe"
)

// gortSwapper serves sort.Slice. It swaps in registers, and not through three calls that copy.
//
//gort:replace internal/reflectlite.Swapper
func gortSwapper(slice any) func(i, j int) {
	value := ValueOf(slice)
	if value.Kind() != Slice {
		panic(&ValueError{Method: "Swapper", Kind: value.Kind()})
	}
	header, element := *(*unsafeheader.Slice)(value.ptr), value.typ().Elem()
	switch size := element.Size_; {
	case element.Pointers():
		// The write barrier accepts words that are not pointers.
		return gortSwapperOfParts[unsafe.Pointer](header, size)
	case size%8 == 0:
		return gortSwapperOfParts[uint64](header, size)
	case size%4 == 0:
		return gortSwapperOfParts[uint32](header, size)
	default:
		return gortSwapperOfParts[byte](header, size)
	}
}

func gortSwapperOfParts[Part any](slice unsafeheader.Slice, size uintptr) func(i, j int) {
	data, length := slice.Data, uint(slice.Len)
	return func(i, j int) {
		if uint(i) >= length || uint(j) >= length {
			panic("reflect: slice index out of range")
		}
		first, second := unsafe.Add(data, uintptr(i)*size), unsafe.Add(data, uintptr(j)*size)
		for at := uintptr(0); at < size; at += unsafe.Sizeof(*new(Part)) {
			a, b := (*Part)(unsafe.Add(first, at)), (*Part)(unsafe.Add(second, at))
			*a, *b = *b, *a
		}
	}
}
