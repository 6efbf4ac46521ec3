// Calls, assignments and returns need the right number of values.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:36: error: not enough return values: have (number), want (int, string)
func pair() (int, string) { return 1 }
func take(int, string)    {}

func f() {
	take(pair())
	// CHECK: :[[#@LINE+1]]:7: error: not enough arguments in call to take: have (number), want (int, string)
	take(1)
	// CHECK: :[[#@LINE+1]]:14: error: too many arguments in call to take: have (number, string, number), want (int, string)
	take(1, "", 2)
	// CHECK: :[[#@LINE+1]]:9: error: assignment mismatch: 1 variable but pair returns 2 values
	one := pair()
	// CHECK: :[[#@LINE+1]]:6: error: take(1, "") (no value) used as value
	_ = take(1, "")
	// CHECK: :[[#@LINE+1]]:8: error: defer discards result of len("") (constant 0 of type int)
	defer len("")
}
