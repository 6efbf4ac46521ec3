package runtime

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

// Package internal/runtime/maps defines mapaccess2, mapassign and their fast forms itself.

func initMaps() { maps.SetNilAssignError(plainError("assignment to entry in nil map")) }

func makemap(t *abi.MapType, hint int, onStack *maps.Map) *maps.Map {
	return maps.NewMap(t, uintptr(max(hint, 0)), onStack, maxAlloc)
}

func mapdelete(t *abi.MapType, m *maps.Map, key unsafe.Pointer) { m.DeleteByKind(t, key) }

func mapclear(t *abi.MapType, m *maps.Map) { m.Clear(t) }

func mapIterStart(t *abi.MapType, m *maps.Map, iterator *maps.Iter) {
	iterator.Init(t, m)
	iterator.Next()
}

func mapIterNext(iterator *maps.Iter) { iterator.Next() }

//go:linkname mapclone maps.clone
func mapclone(m any) any {
	value := efaceOf(&m)
	value.Data = unsafe.Pointer((*maps.Map)(value.Data).Clone(value.Type.MapType()))
	return m
}

//go:linkname mapsTypeString internal/runtime/maps.typeString
func mapsTypeString(t *abi.Type) string { return typeString(t) }
