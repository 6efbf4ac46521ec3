// A function whose temporaries cannot fit on a stack is refused.
// RUN: not %gort build %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:6: error: stack frame too large
func copiesTheArray(array *[1 << 30]byte) (sum byte) {
	for _, b := range *array {
		sum += b
	}
	return
}
