// Labels and branches are checked within each function, and a function literal has labels of its own.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

func f(n int) {
	// CHECK: :[[#@LINE+1]]:7: error: goto later jumps over variable declaration at line [[#@LINE+2]]
	goto later
	m := n
later:
	// CHECK: :[[#@LINE+1]]:7: error: goto inner jumps into block
	goto inner
	for range m {
	inner:
		func() {
			// CHECK: :[[#@LINE+1]]:4: error: break is not in a loop, switch, or select
			break
			// CHECK: :[[#@LINE+1]]:9: error: label later not defined
			goto later
		}()
	}
choice:
	switch n {
	case 0:
		// CHECK: :[[#@LINE+1]]:12: error: invalid continue label choice
		continue choice
	case 1:
		// CHECK: :[[#@LINE+1]]:3: error: cannot fallthrough final case in switch
		fallthrough
	}
	// CHECK: :[[#@LINE+1]]:1: error: label idle defined and not used
idle:
}
