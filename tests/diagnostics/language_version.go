// A file's //go:build line sets the features that it may use.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:

//go:build go1.21

package p

func f() {
	_ = min(1, 2)
	// CHECK: :[[#@LINE+1]]:12: error: cannot range over 3 {{.*}} requires go1.22 or later
	for range 3 {
	}
	// CHECK: :[[#@LINE+1]]:10: error: new(1) requires go1.26 or later
	_ = new(1)
}
