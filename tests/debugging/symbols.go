// perf and other native tools name frames from the symbol table, which holds Go's names and the runtime's, with sizes.
// RUN: %gort build -o %t %s
// RUN: llvm-nm --print-size --demangle %t | FileCheck %s
package main

type counter struct{ value int }

// CHECK-DAG: {{[0-9a-f]+ 0*[1-9a-f][0-9a-f]*}} T main.(*counter).add{{$}}
// CHECK-DAG: {{[0-9a-f]+ 0*[1-9a-f][0-9a-f]* [Tt]}} gort::findrunnable(
//
//go:noinline
func (c *counter) add() { c.value++ }

func main() { new(counter).add() }
