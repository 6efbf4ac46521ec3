package runtime

import "internal/abi"

// What compiled code calls when one of its checks fails. None of these returns.

func panicmem()          { panic(memoryError) }
func panicdivide()       { panic(divideError) }
func panicshift()        { panic(errorString("negative shift amount")) }
func panicmakeslicelen() { panic(errorString("makeslice: len out of range")) }
func panicmakeslicecap() { panic(errorString("makeslice: cap out of range")) }
func panicsendclosed()   { panic(plainError("send on closed channel")) }
func panicnilgo()        { fatal("go of nil func value") }

func panicbounds(x, y int, code int32) {
	const unsignedIndex = 256
	panic(boundsError{x, y, abi.BoundsErrorCode(code), code&unsignedIndex != 0})
}

func panicdottype(have, want, static *abi.Type) {
	panic(&TypeAssertionError{static: static, have: have, want: want})
}

func panicwrap(pkg, receiver, method string) {
	panic(plainError("value method " + pkg + "." + receiver + "." + method + " called using nil *" + receiver + " pointer"))
}

func panicunsafeslice(isString, pointerIsNil bool) {
	function, problem := "unsafe.Slice: ", "len out of range"
	if isString {
		function = "unsafe.String: "
	}
	if pointerIsNil {
		problem = "ptr is nil and len is not zero"
	}
	panic(errorString(function + problem))
}

func panicrangestate(state int) {
	const continued = "range function continued iteration after "
	switch abi.RF_State(state) {
	case abi.RF_DONE:
		panic(errorString(continued + "function for loop body returned false"))
	case abi.RF_PANIC:
		panic(errorString(continued + "loop body panic"))
	case abi.RF_EXHAUSTED:
		panic(errorString(continued + "whole loop exit"))
	}
	panic(errorString("range function recovered a loop body panic and did not resume panicking"))
}

//go:noinline
func panicWithType(text string, t *abi.Type) { panic(errorString(text + typeString(t))) }
