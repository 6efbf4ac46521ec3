// Every kind of argument and result slot survives a call from reflect, to a function that reflect made, and to a
// method value.
// RUN: %gort run %s | FileCheck %s --match-full-lines
package main

import (
	"fmt"
	"reflect"
)

type (
	floats struct{ a, b, c, d, e, f, g, h, i, j, k, l, m, n float64 }
	wide   = func(int8, string, []int, floats, [3]*int, any, float32, uint16) (float32, floats, [3]*int, []int, any, string, int8)
)

type subject struct{ bias int8 }

func (s subject) Shuffle(small int8, text string, list []int, f floats, array [3]*int, value any, single float32,
	last uint16) (float32, floats, [3]*int, []int, any, string, int8) {
	f.n += float64(last)
	return single, f, array, list, value, text, small + s.bias
}

func call(f wide) {
	seven := 7
	single, many, array, list, value, text, small := f(-5, "text", []int{1, 2},
		floats{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}, [3]*int{2: &seven}, 'x', 0.5, 100)
	fmt.Println(single, many, *array[2], list, value, text, small)
}

func main() {
	// CHECK-COUNT-3: 0.5 {1 2 3 4 5 6 7 8 9 10 11 12 13 114} 7 [1 2] 120 text -4
	direct := subject{1}.Shuffle
	call(direct)
	call(reflect.MakeFunc(reflect.TypeFor[wide](), reflect.ValueOf(direct).Call).Interface().(wide))
	call(reflect.ValueOf(subject{1}).Method(0).Interface().(wide))

	// CHECK-NEXT: true true
	fmt.Println(reflect.SliceOf(reflect.TypeFor[int]()) == reflect.TypeFor[[]int](),
		reflect.PointerTo(reflect.TypeFor[[3]*int]()) == reflect.TypeFor[*[3]*int]())
}
