package runtime

import (
	"internal/abi"
	"math/bits"
	"unsafe"
)

// Random for each process, so that nobody can prepare keys that collide under every seed.
var hashKeys [4]uint64

func initHashing() {
	for i := range hashKeys {
		hashKeys[i] = rand() | 1
	}
}

// fold multiplies, and combines the two halves of the product.
func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func finishHash(a, b, state uint64, size uintptr) uintptr {
	const oddConstant = 0x9e3779b97f4a7c15
	return uintptr(fold(fold(a^hashKeys[0], b^state)^hashKeys[2], oddConstant^uint64(size)<<1))
}

func load32(p unsafe.Pointer) uint64 {
	b := (*[4]byte)(p)
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24
}

func load64(p unsafe.Pointer) uint64 { return load32(p) | load32(unsafe.Add(p, 4))<<32 }

func memhash(p unsafe.Pointer, seed, size uintptr) uintptr {
	state := uint64(seed) ^ hashKeys[1]
	end := unsafe.Add(p, size)
	var a, b uint64
	switch {
	case size > 16:
		second := state
		for left := size; left > 32; left -= 32 {
			state = fold(load64(p)^hashKeys[2], load64(unsafe.Add(p, 8))^state)
			second = fold(load64(unsafe.Add(p, 16))^hashKeys[3], load64(unsafe.Add(p, 24))^second)
			p = unsafe.Add(p, 32)
		}
		state = fold(load64(unsafe.Add(end, -int(min(size, 32))))^hashKeys[3],
			load64(unsafe.Add(end, 8-int(min(size, 32))))^state) + second
		a, b = load64(unsafe.Add(end, -16)), load64(unsafe.Add(end, -8))
	case size >= 8:
		a, b = load64(p), load64(unsafe.Add(end, -8))
	case size >= 4:
		a, b = load32(p), load32(unsafe.Add(end, -4))
	case size > 0:
		a = uint64(*(*byte)(p)) | uint64(*(*byte)(unsafe.Add(p, size/2)))<<8 | uint64(*(*byte)(unsafe.Add(end, -1)))<<16
	}
	return finishHash(a, b, state, size)
}

func hashWord(word uint64, seed uintptr) uintptr {
	return finishHash(word, word, uint64(seed)^hashKeys[1], 8)
}

func memhash32(p unsafe.Pointer, seed uintptr) uintptr { return hashWord(load32(p), seed) }
func memhash64(p unsafe.Pointer, seed uintptr) uintptr { return hashWord(load64(p), seed) }

func strhash(p unsafe.Pointer, seed uintptr) uintptr {
	s := *(*string)(p)
	return memhash(unsafe.Pointer(unsafe.StringData(s)), seed, uintptr(len(s)))
}

// hashFloat gives both zeros one hash. NaNs never equal each other, so random hashes keep them from piling up.
func hashFloat(value float64, seed uintptr) uintptr {
	switch {
	case value == 0:
		return hashWord(0, seed)
	case value != value:
		return hashWord(rand(), seed)
	}
	return hashWord(*(*uint64)(unsafe.Pointer(&value)), seed)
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
