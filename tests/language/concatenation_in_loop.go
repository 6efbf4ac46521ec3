// The result of a concatenation does not alias an operand's stack buffer, which the next iteration fills again.
// RUN: %gort run %s 2>&1 | FileCheck %s
// CHECK: (2006)(002)(01)
package main

func main() {
	out := ""
	for _, part := range []string{"2006", "002", "01"} {
		out += "(" + part + ")"
	}
	println(out)
}
