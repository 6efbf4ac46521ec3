// The collector sees the pointers of a type so large that reflect leaves its mask to the runtime.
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
	pointers := reflect.New(record).Elem().Field(1)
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
	// CHECK: intact 40000
	println("intact", intact)
}
