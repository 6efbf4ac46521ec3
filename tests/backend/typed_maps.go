// Maps with word and string keys agree with a plain array through growth, deletion, reuse of slots and reflection.
// RUN: %gort run %s 2>&1 | FileCheck %s
package main

import (
	"reflect"
	"strconv"
)

func exercise[K comparable, V comparable](name string, size int, key func(int) K, value func(int) V) {
	m, model, state := map[K]V{}, make([]int, size), uint64(size)
	for step := 1; step <= 30*size; step++ {
		state = state*6364136223846793005 + 1442695040888963407
		i := int(state>>33) % size
		if got, ok := m[key(i)]; ok != (model[i] != 0) || ok && got != value(model[i]) {
			panic(name + ": wrong element at step " + strconv.Itoa(step))
		}
		if draining := step/(5*size)%2 == 1; draining == (state>>20%8 != 0) {
			delete(m, key(i))
			model[i] = 0
		} else {
			m[key(i)], model[i] = value(step), step
		}
	}
	left := len(m)
	for i, step := range model {
		if reflect.ValueOf(m).MapIndex(reflect.ValueOf(key(i))).IsValid() != (step != 0) {
			panic(name + ": reflection disagrees")
		}
		left -= min(step, 1)
	}
	println(name, "unaccounted", left)
}

func main() {
	cells := make([]int, 3000)
	same := func(i int) int { return i }
	// CHECK-COUNT-15: unaccounted 0
	for _, size := range []int{8, 20, 3000} {
		exercise("int", size, same, same)
		exercise("int32", size, func(i int) int32 { return int32(-i) }, func(i int) byte { return byte(i) })
		exercise("string", size, strconv.Itoa, strconv.Itoa)
		exercise("pointer", size, func(i int) *int { return &cells[i] }, func(i int) [5]int { return [5]int{4: i} })
		exercise("large", size, func(i int) [20]int { return [20]int{i} }, func(i int) [20]int { return [20]int{i} })
	}
}
