// Types and frames that no machine can hold are refused.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:11: error: type [1152921504606846976]int is too large: larger than address space
type huge [1 << 60]int
type alsoHuge [2]huge

// CHECK: :[[#@LINE+1]]:10: error: channel element type too large (>64kB)
var wide chan [1 << 16]byte

// CHECK: :[[#@LINE+1]]:6: error: stack frame too large (>1GB): 1024 MB args
func f(byValue [1 << 30]byte) {}
