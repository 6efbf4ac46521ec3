// An unrecovered panic prints each value as Go does, oldest first, then the frames with inlined calls among them.
// RUN: %gort build -o %t %s
// RUN: not %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FRAMES --implicit-check-not='goroutine 1 ['
// RUN: not env GOTRACEBACK=all %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FRAMES,ALL
// RUN: not env GOTRACEBACK=none %t 2>&1 | FileCheck %s --implicit-check-not=goroutine
package main

type (
	level   int8
	label   string
	failure struct{}
)

func (failure) Error() string { return "two\nlines" }

// CHECK:      panic: main.level(-3) [recovered, repanicked]
// CHECK-NEXT: panic: main.label("x")
// CHECK-NEXT: panic: 1.5
// CHECK-NEXT: panic: two
// CHECK-NEXT: lines
func fail() {
	defer last()
	defer panic(1.5)
	defer panic(label("x"))
	defer func() { panic(recover()) }()
	panic(level(-3))
}

// FRAMES:      goroutine {{[0-9]+}} [running]:
// FRAMES-NEXT: main.last(
// FRAMES-NEXT: panic_report.go:[[#@LINE+1]]
func last() { panic(failure{}) }

// FRAMES:      panic(
// FRAMES:      main.fail(
func main() {
	// FRAMES:      created by main.main in goroutine 1
	// FRAMES-NEXT: panic_report.go:[[#@LINE+1]]
	go fail()
	// ALL:      goroutine 1 [{{select \(no cases\)|runnable|running}}]:
	select {}
}
