// Tables of constants, literals and function values need no code at start-up.
// RUN: %gort build -emit=llvm -o - %s | FileCheck %s
package main

type rule struct {
	name  string
	next  *rule
	codes []int
	apply func() int
	extra any
}

func one() int { return 1 }

var rules = []rule{{"a", &rule{name: "b"}, []int{1, 2}, one, 3}}

// CHECK-LABEL: define {{.*}} @main.init(
// CHECK-NEXT: {{^[a-z0-9]+}}:
// CHECK-NEXT: ret void

func main() { println(len(rules)) }
