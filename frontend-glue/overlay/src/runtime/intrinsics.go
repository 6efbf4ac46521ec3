package runtime

import (
	"internal/abi"
	"unsafe"
)

// The compiler supplies every function in this file; see docs/go-conventions.md.

// KeepAlive keeps its argument reachable until the call.
//
//go:noescape
func KeepAlive(x any)

//go:noescape
func funcPC(f any) uintptr

func frameAddress() uintptr

// clearSavedRegisters makes its caller keep the callee-saved registers in its frame, where the collector can tell the
// dead ones, and pass zeros on to C, where it cannot.
func clearSavedRegisters()

func initRuntime()
func initProgram()
func mainMain()
func typeLinks() (first, end **abi.Type)
func globalRoots() (first, end unsafe.Pointer)
