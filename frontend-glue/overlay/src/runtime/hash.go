package runtime

import (
	"internal/abi"
	"internal/runtime/hashing"
	"unsafe"
)

func memhash(p unsafe.Pointer, seed, size uintptr) uintptr { return hashing.Bytes(p, seed, size) }

func memhash32(p unsafe.Pointer, seed uintptr) uintptr {
	return hashing.Word(uint64(*(*uint32)(p)), seed)
}
func memhash64(p unsafe.Pointer, seed uintptr) uintptr { return hashing.Word(*(*uint64)(p), seed) }

func strhash(p unsafe.Pointer, seed uintptr) uintptr {
	s := *(*string)(p)
	return memhash(unsafe.Pointer(unsafe.StringData(s)), seed, uintptr(len(s)))
}

// hashFloat gives both zeros one hash. NaNs never equal each other, so random hashes keep them from piling up.
func hashFloat(value float64, seed uintptr) uintptr {
	switch {
	case value == 0:
		return hashing.Word(0, seed)
	case value != value:
		return hashing.Word(rand(), seed)
	}
	return hashing.Word(*(*uint64)(unsafe.Pointer(&value)), seed)
}

func f32hash(p unsafe.Pointer, seed uintptr) uintptr { return hashFloat(float64(*(*float32)(p)), seed) }
func f64hash(p unsafe.Pointer, seed uintptr) uintptr { return hashFloat(*(*float64)(p), seed) }
func c64hash(p unsafe.Pointer, seed uintptr) uintptr {
	return f32hash(unsafe.Add(p, 4), f32hash(p, seed))
}
func c128hash(p unsafe.Pointer, seed uintptr) uintptr {
	return f64hash(unsafe.Add(p, 8), f64hash(p, seed))
}

func interhash(p unsafe.Pointer, seed uintptr) uintptr {
	value := (*abi.NonEmptyInterface)(p)
	if value.ITab == nil {
		return seed
	}
	return hashDynamic(value.ITab.Type, &value.Data, seed)
}

func nilinterhash(p unsafe.Pointer, seed uintptr) uintptr {
	value := (*abi.EmptyInterface)(p)
	if value.Type == nil {
		return seed
	}
	return hashDynamic(value.Type, &value.Data, seed)
}

func hashDynamic(t *abi.Type, data *unsafe.Pointer, seed uintptr) uintptr {
	if t.Equal == nil {
		panicWithType("hash of unhashable type ", t)
	}
	return typehash(t, valueAddress(t, data), seed^uintptr(t.Hash))
}

// typehash agrees with the hashers that the compiler generates; see docs/go-conventions.md.
func typehash(t *abi.Type, p unsafe.Pointer, seed uintptr) uintptr {
	if t.TFlag&abi.TFlagRegularMemory != 0 {
		switch t.Size_ {
		case 4:
			return memhash32(p, seed)
		case 8:
			return memhash64(p, seed)
		}
		return memhash(p, seed, t.Size_)
	}
	switch t.Kind() {
	case abi.String:
		return strhash(p, seed)
	case abi.Float32:
		return f32hash(p, seed)
	case abi.Float64:
		return f64hash(p, seed)
	case abi.Complex64:
		return c64hash(p, seed)
	case abi.Complex128:
		return c128hash(p, seed)
	case abi.Interface:
		if len(t.InterfaceType().Methods) == 0 {
			return nilinterhash(p, seed)
		}
		return interhash(p, seed)
	case abi.Array:
		array := t.ArrayType()
		for i := range array.Len {
			seed = typehash(array.Elem, unsafe.Add(p, i*array.Elem.Size_), seed)
		}
	case abi.Struct:
		for _, field := range t.StructType().Fields {
			if !field.Name.IsBlank() {
				seed = typehash(field.Typ, unsafe.Add(p, field.Offset), seed)
			}
		}
	default:
		panicWithType("hash of unhashable type ", t)
	}
	return seed
}
