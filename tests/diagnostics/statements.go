// Cases must be distinct, and a function with results must end in a terminating statement.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

func f(n int, v any) int {
	switch n {
	case 1, 2:
	// CHECK: :[[#@LINE+2]]:7: error: duplicate case 3 - 1 (constant 2 of type int) in expression switch
	// CHECK: note: previous case
	case 3 - 1:
	}
	switch v.(type) {
	case byte:
	// CHECK: :[[#@LINE+2]]:7: error: duplicate case uint8 in type switch
	// CHECK: note: previous case
	case uint8:
	}
	// CHECK: :[[#@LINE+1]]:12: error: cannot range over 1.5 (untyped float constant)
	for range 1.5 {
	}
	for {
		break
	}
	// CHECK: :[[#@LINE+1]]:1: error: missing return
}

func g(c chan int) int {
	select {
	case <-c:
		panic("terminates")
	}
}
