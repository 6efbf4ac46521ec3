// What an inlined constructor returns needs no allocation if the calls that it is passed to do not keep it, and stays
// in the heap in every way that they can.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

import "runtime"

type list struct {
	items []int
	count int
}

func newList(item int) *list { return &list{items: []int{item}} }

var (
	keptList  *list
	keptItems []int
)

//go:noinline
func (l *list) touch() *list { l.count++; return l }

//go:noinline
func (l *list) view() []int { return l.items }

//go:noinline
func (l *list) keepItems() { keptItems = l.items }

//go:noinline
func call(f func()) { f() }

func keeper(l *list) func() { return func() { keptList = l } }

//go:noinline
func count(name string, f func(item int)) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f(7)
	runtime.ReadMemStats(&after)
	println(name, after.Mallocs-before.Mallocs)
}

//go:noinline
func index(words map[string]int, word string) { words[word]++ }

func main() {
	// CHECK:      local 0
	count("local", func(item int) { newList(item).touch().view()[0]++ })
	// CHECK-NEXT: contents kept 1
	count("contents kept", func(item int) { newList(item).keepItems() })
	// CHECK-NEXT: contents returned 1
	count("contents returned", func(item int) { keptItems = newList(item).view() })
	// CHECK-NEXT: returned 2
	count("returned", func(item int) { keptList = newList(item).touch() })
	// CHECK-NEXT: kept by a closure 2
	count("kept by a closure", func(item int) { call(keeper(newList(item))) })
	// CHECK-NEXT: small map 0
	count("small map", func(int) { index(map[string]int{}, "word") })

	// An object from an earlier iteration is not overwritten by the next.
	var lists [3]*list
	for i := range 3 + keptList.count {
		lists[i] = newList(i).touch()
	}
	// CHECK-NEXT: 0 1 2 7 7
	println(lists[0].view()[0], lists[1].view()[0], lists[2].view()[0], keptList.items[0], keptItems[0])
}
