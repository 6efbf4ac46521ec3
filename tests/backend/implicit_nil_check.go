// A nil check costs no instruction: the load faults, and the code table says where to go on.
// RUN: %gort build -emit=asm -o - %s | FileCheck %s --check-prefix=ASM
// RUN: not %gort run %s 2>&1 | FileCheck %s
package main

type pair struct{ first, second int }

// ASM-LABEL: main.second:
// ASM-NOT: test
// ASM: movq 8(%rdi), %rax
//
//go:noinline
func second(p *pair) int {
	// CHECK: panic: runtime error: invalid memory address or nil pointer dereference
	// CHECK: main.second(
	// CHECK-NEXT: implicit_nil_check.go:[[#@LINE+1]]
	return p.second
}

func main() { println(second(nil)) }
