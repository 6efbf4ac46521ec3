// A selector names the one shallowest field or method.
// RUN: not %gort build -gcflags=-e %s 2>&1 | FileCheck %s --implicit-check-not=error:
package p

type left struct{ size int }
type right struct{ size int }
type both struct {
	left
	right
}

func (*left) Grow() {}

func f(b both, m map[int]left) {
	// CHECK: :[[#@LINE+1]]:8: error: ambiguous selector b.size
	_ = b.size
	_ = b.left.size
	// CHECK: :[[#@LINE+1]]:4: error: b.grow undefined (type both has no field or method grow, but does have Grow)
	b.grow()
	// CHECK: :[[#@LINE+1]]:7: error: cannot call pointer method Grow on left
	m[0].Grow()
	// CHECK: :[[#@LINE+1]]:2: error: cannot assign to struct field m[0].size in map
	m[0].size = 1
}
