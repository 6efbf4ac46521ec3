package runtime

import (
	"internal/abi"
	"unsafe"
)

// callWithRegisters calls a func value with the arguments in registers and in a copy of the size bytes at frame. It
// stores the results in registers and, without barriers, from resultOffset on in frame, which must be zero there.
//
//gort:c gort_go_call
//go:noescape
func callWithRegisters(function, frame unsafe.Pointer, size, resultOffset uintptr, registers *abi.RegArgs)

//gort:wrapper
func reflectcall(_ *abi.Type, function, frame unsafe.Pointer, size, resultOffset, _ uint32, registers *abi.RegArgs) {
	callWithRegisters(function, frame, uintptr(size), uintptr(resultOffset), registers)
	for i := range registers.Ints {
		if registers.ReturnIsPtr.Get(i) {
			registers.Ptrs[i] = *(*unsafe.Pointer)(unsafe.Pointer(&registers.Ints[i]))
		}
	}
}
