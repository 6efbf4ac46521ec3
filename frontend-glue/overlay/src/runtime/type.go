package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

//gort:c runtime.staticuint64s
var staticuint64s [256]uint64

// Shared storage for zero values and objects of no size.
var (
	zeroVal  [abi.ZeroValSize]byte
	zerobase uintptr
)

func getStaticuint64s() *[256]uint64 { return &staticuint64s }

func efaceOf(value *any) *abi.EmptyInterface { return (*abi.EmptyInterface)(unsafe.Pointer(value)) }

// valueAddress returns where the value lies that an interface holds in the word at data.
func valueAddress(t *abi.Type, data *unsafe.Pointer) unsafe.Pointer {
	if t.IsDirectIface() {
		return unsafe.Pointer(data)
	}
	return *data
}

// The names, types and code that reflect has made, which have no 32-bit address. Readers take no lock: an entry
// never changes, and a table that is outgrown stays valid for the entries that it has.
var reflectOffsets struct {
	lock    mutex
	ids     map[unsafe.Pointer]int32
	objects atomic.Pointer[[]unsafe.Pointer]
}

// Ids count down from here. Reflect takes -1 for a method that the linker removed.
const firstReflectOffset = -2

func addReflectOff(object unsafe.Pointer) int32 {
	offsets := &reflectOffsets
	offsets.lock.lock()
	id, known := offsets.ids[object]
	if !known {
		var objects []unsafe.Pointer
		if offsets.ids == nil {
			offsets.ids = map[unsafe.Pointer]int32{}
		} else {
			objects = *offsets.objects.Load()
		}
		id = firstReflectOffset - int32(len(objects))
		objects = append(objects, object)
		offsets.objects.Store(&objects)
		offsets.ids[object] = id
	}
	offsets.lock.unlock()
	return id
}

// resolveOff decodes a name, type or text offset.
func resolveOff(offset int32) unsafe.Pointer {
	if offset >= 0 {
		return unsafe.Pointer(uintptr(offset))
	}
	if offset > firstReflectOffset {
		return nil
	}
	return (*reflectOffsets.objects.Load())[firstReflectOffset-offset]
}

func nameAt(offset abi.NameOff) abi.Name { return abi.Name{Bytes: (*byte)(resolveOff(int32(offset)))} }

func typeString(t *abi.Type) string { return nameAt(t.Str).Name() }

func typePackage(t *abi.Type) string {
	switch uncommon := t.Uncommon(); {
	case uncommon != nil:
		return nameAt(uncommon.PkgPath).Name()
	case t.Kind() == abi.Struct:
		return t.StructType().PkgPath.Name()
	case t.Kind() == abi.Interface:
		return t.InterfaceType().PkgPath.Name()
	}
	return ""
}

// namePackage returns the package that an unexported name belongs to: the one it carries, else its owner's.
func namePackage(name, ownerPackage abi.Name) string {
	const hasPackage = 1 << 2
	if *name.Bytes&hasPackage == 0 {
		return ownerPackage.Name()
	}
	width, length := name.ReadVarint(1)
	at := 1 + width + length
	if name.HasTag() {
		width, length = name.ReadVarint(at)
		at += width + length
	}
	return nameAt(*(*abi.NameOff)(unsafe.Pointer(name.Data(at)))).Name()
}
