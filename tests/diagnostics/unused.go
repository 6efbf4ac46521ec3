// Unused imports and variables are errors; an assignment is not a use.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:8: error: "unsafe" imported and not used
import "unsafe"

func f(unusedParameter int, v any) {
	// CHECK: :[[#@LINE+1]]:2: error: declared and not used: assigned
	assigned := 1
	assigned = 2
	captured := 1
	_ = func() int { return captured }
	// CHECK: :[[#@LINE+1]]:9: error: declared and not used: bound
	switch bound := v.(type) {
	case int:
	}
}
