// recover stops a panic only in the deferred call itself, whatever wrappers lie in between.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

import "reflect"

type guard struct{ name string }

func (g guard) Catch() { println(g.name, recover() != nil) }

type embedding struct{ guard }

func indirectly() bool { return recover() != nil }

func try(deferred func()) {
	defer func() {
		if recover() != nil {
			println("escaped")
		}
	}()
	defer deferred()
	panic(1)
}

func main() {
	// CHECK:      direct true
	try(func() { println("direct", recover() != nil) })
	// CHECK-NEXT: nested false
	// CHECK-NEXT: escaped
	try(func() { println("nested", indirectly()) })
	// CHECK-NEXT: inner defer false
	// CHECK-NEXT: escaped
	try(func() { defer func() { println("inner defer", recover() != nil) }() })
	// CHECK-NEXT: twice true false
	try(func() { println("twice", recover() != nil, recover() != nil) })
	// CHECK-NEXT: method value true
	try(guard{"method value"}.Catch)
	// CHECK-NEXT: promoted true
	try(interface{ Catch() }(&embedding{guard{"promoted"}}).Catch)
	// CHECK-NEXT: reflect method true
	try(reflect.ValueOf(guard{"reflect method"}).Method(0).Interface().(func()))
	// CHECK-NEXT: made true
	try(reflect.MakeFunc(reflect.TypeFor[func()](), func([]reflect.Value) []reflect.Value {
		println("made", recover() != nil)
		return nil
	}).Interface().(func()))
	// CHECK-NEXT: inner 2
	// CHECK-NEXT: outer 1
	try(func() {
		func() {
			defer func() { println("inner", recover().(int)) }()
			panic(2)
		}()
		println("outer", recover().(int))
	})
	// CHECK-NEXT: nothing left true
	println("nothing left", recover() == nil)
}
