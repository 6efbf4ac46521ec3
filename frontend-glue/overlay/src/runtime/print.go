package runtime

import (
	"internal/strconv"
	"unsafe"
)

// The built-in functions print and println. What is printed between printlock and printunlock stays together.

//gort:c gort_go_print_lock
func cPrintLock()

//gort:c gort_go_print_unlock
func cPrintUnlock()

//gort:c gort_go_print
//go:noescape
func cPrint(text string)

func printlock()              { cPrintLock() }
func printunlock()            { cPrintUnlock() }
func printstring(text string) { cPrint(text) }
func printbytes(text []byte)  { cPrint(unsafe.String(unsafe.SliceData(text), len(text))) }
func printbool(value bool)    { cPrint(strconv.FormatBool(value)) }

func printint(value int64) {
	var buffer [20]byte
	printbytes(strconv.AppendInt(buffer[:0], value, 10))
}

func printuint(value uint64) {
	var buffer [20]byte
	printbytes(strconv.AppendUint(buffer[:0], value, 10))
}

func printhex(value uintptr) {
	var buffer [18]byte
	printbytes(strconv.AppendUint(append(buffer[:0], "0x"...), uint64(value), 16))
}

func printfloat(value float64, bits int) {
	var buffer [32]byte
	printbytes(strconv.AppendFloat(buffer[:0], value, 'g', -1, bits))
}

func printcomplex(re, im float64, partBits int) {
	var buffer [64]byte
	printbytes(strconv.AppendComplex(buffer[:0], complex(re, im), 'g', -1, 2*partBits))
}

func printpointer(p unsafe.Pointer) { printhex(uintptr(p)) }

func printslice(data unsafe.Pointer, length, capacity int) {
	print("[", length, "/", capacity, "]", data)
}

func printiface(first, data unsafe.Pointer) { print("(", first, ",", data, ")") }

// write serves package internal/godebug.
func write(fd uintptr, p unsafe.Pointer, size int32) int32 {
	const sysWrite = 1
	return int32(blockingSyscall(&[7]uintptr{sysWrite, fd, uintptr(p), uintptr(size)}))
}
