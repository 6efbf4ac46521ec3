// Values that start in a buffer on the stack keep their contents when the code that made them runs again.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

type page struct {
	text  [40]byte
	title *string
	count int
}

//go:noinline
func refill(p *page) { *p = page{count: p.count + len(*p.title), title: p.title} }

func main() {
	text := ""
	for _, word := range []string{"first", "second"} {
		text += word + " "
	}
	// CHECK: first second .
	println(text + ".")

	var rows [2][]int
	for i := range rows {
		var row []int
		rows[i] = append(row, i+5)
	}
	// CHECK-NEXT: 5 6
	println(rows[0][0], rows[1][0])

	p := &page{text: [40]byte{1}, title: &text, count: 1}
	refill(p)
	// CHECK-NEXT: 0 14 13
	println(p.text[0], p.count, len(*p.title))
}
