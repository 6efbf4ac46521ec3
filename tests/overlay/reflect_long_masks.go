// The collector sees the pointers of a type so large that reflect or the compiler leaves its mask to the runtime.
// RUN: %gort run %s 2>&1 | FileCheck %s
package main

import (
	"reflect"
	"runtime"
)

const length = 40_000

var garbage *int

func main() {
	array := reflect.ArrayOf(length, reflect.TypeFor[*int]())
	record := reflect.StructOf([]reflect.StructField{{Name: "N", Type: reflect.TypeFor[int]()}, {Name: "A", Type: array}})
	// CHECK-COUNT-2: intact 40000
	fillAndCollect(reflect.New(record).Elem().Field(1))
	fillAndCollect(reflect.New(reflect.TypeFor[[length + 1]*int]()).Elem())
}

func fillAndCollect(pointers reflect.Value) {
	for i := range length {
		pointers.Index(i).Set(reflect.ValueOf(&i))
	}
	runtime.GC()
	for range 4 * length {
		garbage = new(-1)
	}
	intact := 0
	for i := range length {
		if pointers.Index(i).Elem().Int() == int64(i) {
			intact++
		}
	}
	println("intact", intact)
}
