// After a syntax error the parser finds its place again, and reports each later mistake once.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

// CHECK: :[[#@LINE+1]]:1: error: syntax error: non-declaration statement outside function body
x := 1

// CHECK: :[[#@LINE+1]]:15: error: syntax error: missing parameter type
func f(a int,b) {}

func g(a, b int) {
	// CHECK: :[[#@LINE+1]]:7: error: syntax error: cannot use assignment a = b as value
	if a = b {
	}
	// CHECK: :[[#@LINE+1]]:16: error: syntax error: unexpected newline in composite literal; possibly missing comma or }
	_ = []int{1, 2
	}
	// CHECK: :[[#@LINE+1]]:6: error: syntax error: unexpected name b at end of statement
	a++ b++
	// CHECK: :[[#@LINE+1]]:19: error: syntax error: else must be followed by if or statement block
	if a > 0 {} else a++
	// CHECK: :[[#@LINE+1]]:17: error: syntax error: cannot declare in post statement of for loop
	for ; a < b; c := 1 {
	}
}

func h()
// CHECK: :[[#@LINE+1]]:1: error: syntax error: unexpected semicolon or newline before {
{
}

// CHECK: :[[#@LINE+1]]:1: error: syntax error: imports must appear before other declarations
import "os"
