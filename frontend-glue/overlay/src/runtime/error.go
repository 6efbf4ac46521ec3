package runtime

import (
	"internal/abi"
	"internal/strconv"
)

// Error is implemented by the values with which the runtime panics.
type Error interface {
	error
	RuntimeError()
}

// The library's tests print the names of these types, so they are Go's.
type (
	errorString string // Shown after "runtime error: ".
	plainError  string // Shown as it is.
)

func (errorString) RuntimeError()   {}
func (e errorString) Error() string { return "runtime error: " + string(e) }
func (plainError) RuntimeError()    {}
func (e plainError) Error() string  { return string(e) }

const memoryErrorText = "invalid memory address or nil pointer dereference"

// errorAddressString is a fault that debug.SetPanicOnFault asked to see.
type errorAddressString struct{ address uintptr }

func (errorAddressString) RuntimeError()   {}
func (errorAddressString) Error() string   { return errorString(memoryErrorText).Error() }
func (e errorAddressString) Addr() uintptr { return e.address }

// Package math/bits links to the first two.
var (
	divideError   error = errorString("integer divide by zero")
	overflowError error = errorString("integer overflow")
	memoryError   error = errorString(memoryErrorText)
)

// PanicNilError is what a call of panic(nil) panics with, unless GODEBUG has panicnil=1.
type PanicNilError struct {
	_ [0]*PanicNilError // No other struct converts to this one.
}

func (*PanicNilError) RuntimeError() {}
func (*PanicNilError) Error() string { return "panic called with nil argument" }

// TypeAssertionError describes a type assertion that failed.
type TypeAssertionError struct {
	static, have, want *abi.Type
	missingMethod      string
}

func (*TypeAssertionError) RuntimeError() {}

func (e *TypeAssertionError) Error() string {
	const prefix = "interface conversion: "
	static, have, want := "interface", "nil", typeString(e.want)
	if e.static != nil {
		static = typeString(e.static)
	}
	if e.have != nil {
		have = typeString(e.have)
	}
	if e.missingMethod != "" {
		return prefix + have + " is not " + want + ": missing method " + e.missingMethod
	}
	hint := ""
	if e.have != nil && have == want {
		hint = " (types from different scopes)"
		if typePackage(e.have) != typePackage(e.want) {
			hint = " (types from different packages)"
		}
	}
	return prefix + static + " is " + have + ", not " + want + hint
}

// boundsError describes an index x that is negative, or beyond the length, capacity or other index y.
type boundsError struct {
	x, y     int
	code     abi.BoundsErrorCode
	unsigned bool
}

func (boundsError) RuntimeError() {}

func (e boundsError) Error() string {
	x, y := strconv.Itoa(e.x), strconv.Itoa(e.y)
	if e.unsigned {
		x = strconv.FormatUint(uint64(e.x), 10)
	}
	length, capacity := " with length "+y, " with capacity "+y
	if e.x < 0 && !e.unsigned {
		y, length, capacity = "", "", ""
	}
	const slice = "slice bounds out of range ["
	var text string
	switch e.code {
	case abi.BoundsIndex:
		text = "index out of range [" + x + "]" + length
	case abi.BoundsSliceAlen:
		text = slice + ":" + x + "]" + length
	case abi.BoundsSliceAcap:
		text = slice + ":" + x + "]" + capacity
	case abi.BoundsSliceB:
		text = slice + x + ":" + y + "]"
	case abi.BoundsSlice3Alen:
		text = slice + "::" + x + "]" + length
	case abi.BoundsSlice3Acap:
		text = slice + "::" + x + "]" + capacity
	case abi.BoundsSlice3B:
		text = slice + ":" + x + ":" + y + "]"
	case abi.BoundsSlice3C:
		text = slice + x + ":" + y + ":]"
	case abi.BoundsConvert:
		text = "cannot convert slice" + length + " to array or pointer to array with length " + x
	}
	return errorString(text).Error()
}
