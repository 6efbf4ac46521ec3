package reflect

import (
	"internal/abi"
	"internal/runtime/maps"
	"unsafe"
)

// What reflect asks of the runtime about maps.

//go:linkname gortMapMake runtime.makemap
func gortMapMake(t *abi.MapType, hint int, onStack *maps.Map) *maps.Map

//go:linkname gortMapFind runtime.mapaccess2
func gortMapFind(t *abi.MapType, m *maps.Map, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname gortMapFindString runtime.mapaccess2_faststr
func gortMapFindString(t *abi.MapType, m *maps.Map, key string) (unsafe.Pointer, bool)

//go:linkname gortMapSlot runtime.mapassign
func gortMapSlot(t *abi.MapType, m *maps.Map, key unsafe.Pointer) unsafe.Pointer

//go:linkname gortMapSlotString runtime.mapassign_faststr
func gortMapSlotString(t *abi.MapType, m *maps.Map, key string) unsafe.Pointer

func gortIfFound(elem unsafe.Pointer, found bool) unsafe.Pointer {
	if !found {
		return nil
	}
	return elem
}

//go:linkname gortMakemap reflect.makemap
func gortMakemap(t *abi.MapType, hint int) *maps.Map { return gortMapMake(t, hint, nil) }

//go:linkname gortMapaccess reflect.mapaccess
func gortMapaccess(t *abi.MapType, m *maps.Map, key unsafe.Pointer) unsafe.Pointer {
	return gortIfFound(gortMapFind(t, m, key))
}

//go:linkname gortMapaccessString reflect.mapaccess_faststr
func gortMapaccessString(t *abi.MapType, m *maps.Map, key string) unsafe.Pointer {
	return gortIfFound(gortMapFindString(t, m, key))
}

//go:linkname gortMapassign reflect.mapassign0
func gortMapassign(t *abi.MapType, m *maps.Map, key, elem unsafe.Pointer) {
	gortTypedmemmove(t.Elem, gortMapSlot(t, m, key), elem)
}

//go:linkname gortMapassignString reflect.mapassign_faststr0
func gortMapassignString(t *abi.MapType, m *maps.Map, key string, elem unsafe.Pointer) {
	gortTypedmemmove(t.Elem, gortMapSlotString(t, m, key), elem)
}

//go:linkname gortMapdelete reflect.mapdelete
func gortMapdelete(t *abi.MapType, m *maps.Map, key unsafe.Pointer) { m.Delete(t, key) }

//go:linkname gortMapdeleteString reflect.mapdelete_faststr
func gortMapdeleteString(t *abi.MapType, m *maps.Map, key string) {
	m.Delete(t, abi.NoEscape(unsafe.Pointer(&key)))
}

//go:linkname gortMapclear reflect.mapclear
func gortMapclear(t *abi.MapType, m *maps.Map) { m.Clear(t) }

//go:linkname gortMaplen reflect.maplen
func gortMaplen(m *maps.Map) int {
	if m == nil {
		return 0
	}
	return int(m.Used())
}
