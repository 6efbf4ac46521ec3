// Literals, closures, boxes, variadic slices and strings stay on the stack while nothing outlives them.
// RUN: %gort build -gcflags=-m %s 2>&1 | FileCheck %s
package p

type counter struct{ n, step int }

func (c *counter) add(p *int) { c.n += *p }

var global any

func count(values ...any) int { return len(values) }

func local(n int, b []byte) int {
	// CHECK: :[[#@LINE+1]]:7: &counter{} does not escape
	c := &counter{}
	// CHECK: :[[#@LINE+1]]:10: c.add does not escape
	add := c.add
	// CHECK: :[[#@LINE+1]]:9: new(n) does not escape
	add(new(n))
	// CHECK: :[[#@LINE+1]]:40: new(counter) does not escape
	var known interface{ add(*int) } = new(counter)
	// CHECK: :[[#@LINE+1]]:15: new(int) does not escape
	known.add(new(int))
	// CHECK: :[[#@LINE+1]]:11: make([]int, n) does not escape
	s := make([]int, n)
	// CHECK: :[[#@LINE+2]]:13: string(b) does not escape
	// CHECK: :[[#@LINE+1]]:17: string(b) + "!" does not escape
	t := string(b) + "!"
	// CHECK: :[[#@LINE+2]]:14: ... argument does not escape
	// CHECK: :[[#@LINE+1]]:15: n does not escape
	return count(n) + len(s) + len(t)
}

func escaping(n int, unknown interface{ add(*int) }) []*int {
	// CHECK: :[[#@LINE+1]]:11: n escapes to heap
	global = n
	// CHECK: :[[#@LINE+1]]:17: new(int) escapes to heap
	unknown.add(new(int))
	// CHECK: :[[#@LINE+2]]:11: make([]*int, n) does not escape
	// CHECK: :[[#@LINE+2]]:12: new(int) escapes to heap
	s := make([]*int, n)
	s[0] = new(int)
	// CHECK: :[[#@LINE+1]]:10: make([]byte, 64 << 10 + 1) escapes to heap
	_ = make([]byte, 64<<10+1)
	// CHECK: :[[#@LINE+2]]:15: []*int{…} escapes to heap
	// CHECK: :[[#@LINE+1]]:19: new(int) escapes to heap
	return []*int{new(int)}
}
