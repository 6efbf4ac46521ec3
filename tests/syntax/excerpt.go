// An error shows its line, with a caret that stays in place after tabs and wide characters.
// RUN: not %gort build %s 2>&1 | FileCheck %s --strict-whitespace
package p

func f() {
	// CHECK:      :[[#@LINE+3]]:22: error: undefined: absent
	// CHECK-NEXT: {{^}}    	println("日本é", absent)
	// CHECK-NEXT: {{^}}    	                 ^
	println("日本é", absent)
}
