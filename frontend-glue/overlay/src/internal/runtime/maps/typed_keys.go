package maps

import (
	"internal/abi"
	"internal/runtime/hashing"
	"unsafe"
)

// Operations on maps whose key is a word or a string and whose elements lie in their slots. They hash and compare
// without calling through the type, and leave whatever changes the map's structure to the general code.

type typedKey interface {
	comparable
	// hash agrees with the map type's Hasher.
	hash(seed uintptr) uintptr
}

type (
	key32      uint32
	key64      uint64
	keyPointer struct{ p unsafe.Pointer }
	keyString  string
)

func (k key32) hash(seed uintptr) uintptr      { return hashing.Word(uint64(k), seed) }
func (k key64) hash(seed uintptr) uintptr      { return hashing.Word(uint64(k), seed) }
func (k keyPointer) hash(seed uintptr) uintptr { return hashing.Word(uint64(uintptr(k.p)), seed) }
func (k keyString) hash(seed uintptr) uintptr {
	return hashing.Bytes(unsafe.Pointer(unsafe.StringData(string(k))), seed, uintptr(len(k)))
}

// fence emits no instruction. Without it the optimiser would drop the flag that detects concurrent writes.
//
//gort:c gort_compiler_fence
func fence()

func (m *Map) beginWrite() {
	if m.writing != 0 {
		fatal("concurrent map writes")
	}
	m.writing = 1
	fence()
}

func (m *Map) endWrite() {
	fence()
	if m.writing == 0 {
		fatal("concurrent map writes")
	}
	m.writing = 0
}

// groupsFor treats a small map as a nil table of one group.
func (m *Map) groupsFor(hash uintptr) (*table, groupsReference) {
	if m.dirLen == 0 {
		return nil, groupsReference{data: m.dirPtr}
	}
	t := m.directoryAt(m.directoryIndex(hash))
	return t, t.groups
}

// search returns the key's slot; or else nil, and the group where the search ended.
//
//gort:inline
func search[K typedKey](typ *abi.MapType, groups groupsReference, hash uintptr, key K) (g groupReference, index uintptr, slot unsafe.Pointer) {
	for probe := makeProbeSeq(h1(hash), groups.lengthMask); ; probe = probe.next() {
		g = groups.group(typ, probe.offset)
		controls := *g.ctrls()
		for candidates := controls.matchH2(h2(hash)); candidates != 0; candidates = candidates.removeFirst() {
			index = candidates.first()
			if slot = g.key(typ, index); *(*K)(slot) == key {
				return g, index, slot
			}
		}
		if controls.matchEmpty() != 0 || groups.lengthMask == 0 {
			return g, 0, nil
		}
	}
}

//gort:inline
func lookUp[K typedKey](typ *abi.MapType, m *Map, key K) (unsafe.Pointer, bool) {
	if m != nil && m.used != 0 {
		if m.writing != 0 {
			fatal("concurrent map read and map write")
		}
		hash := key.hash(m.seed)
		_, groups := m.groupsFor(hash)
		if _, _, slot := search(typ, groups, hash, key); slot != nil {
			return unsafe.Add(slot, typ.ElemOff), true
		}
	}
	return unsafe.Pointer(&zeroVal), false
}

// claimSlot marks a free slot for a key that is absent, and returns it; or nil if the map must grow first.
//
//gort:inline
func (m *Map) claimSlot(typ *abi.MapType, t *table, last groupReference, hash uintptr) unsafe.Pointer {
	g := last
	if t != nil && m.tombstonePossible {
		g = t.firstGroupWithRoom(typ, hash)
	}
	free := g.ctrls().matchEmptyOrDeleted()
	if free == 0 {
		return nil
	}
	index := free.first()
	if t != nil {
		if g.ctrls().get(index) == ctrlEmpty {
			if t.growthLeft == 0 {
				return nil
			}
			t.growthLeft--
		}
		t.used++
	}
	m.used++
	g.ctrls().set(index, ctrl(h2(hash)))
	return g.key(typ, index)
}

func (t *table) firstGroupWithRoom(typ *abi.MapType, hash uintptr) groupReference {
	for probe := makeProbeSeq(h1(hash), t.groups.lengthMask); ; probe = probe.next() {
		if g := t.groups.group(typ, probe.offset); g.ctrls().matchEmptyOrDeleted() != 0 {
			return g
		}
	}
}

//gort:inline
func assign[K typedKey](typ *abi.MapType, m *Map, key K) unsafe.Pointer {
	if m == nil {
		panic(errNilAssign)
	}
	m.beginWrite()
	if m.dirPtr == nil {
		m.growToSmall(typ)
	}
	hash := key.hash(m.seed)
	t, groups := m.groupsFor(hash)
	g, _, slot := search(typ, groups, hash, key)
	if slot == nil {
		if slot = m.claimSlot(typ, t, g, hash); slot == nil {
			m.endWrite()
			spilled := key
			return m.PutSlot(typ, abi.NoEscape(unsafe.Pointer(&spilled)))
		}
	}
	// Also over an equal key: the old string may be part of a much larger one.
	*(*K)(slot) = key
	m.endWrite()
	return unsafe.Add(slot, typ.ElemOff)
}

func remove[K typedKey](typ *abi.MapType, m *Map, key K) {
	if m == nil || m.used == 0 {
		return
	}
	m.beginWrite()
	hash := key.hash(m.seed)
	t, groups := m.groupsFor(hash)
	if g, index, slot := search(typ, groups, hash, key); slot != nil {
		var zero K
		*(*K)(slot) = zero
		m.releaseSlot(typ, t, g, index)
	}
	m.endWrite()
}

func (m *Map) releaseSlot(typ *abi.MapType, t *table, g groupReference, index uintptr) {
	if elem := g.elem(typ, index); typ.Elem.Size_ == 8 && !typ.Elem.Pointers() {
		*(*uint64)(elem) = 0
	} else {
		typedmemclr(typ.Elem, elem)
	}
	mark := ctrlEmpty
	if t != nil {
		t.used--
		// Searches pass through a group that has been full, so it must not look as if it ends them.
		if g.ctrls().matchEmpty() == 0 {
			mark, m.tombstonePossible = ctrlDeleted, true
		} else {
			t.growthLeft++
		}
	}
	g.ctrls().set(index, mark)
	if m.used--; m.used == 0 {
		m.seed = uintptr(rand()) // Collisions that someone has found stop working.
	}
}

// DeleteByKind is Delete. Inlined beside a constant type, it becomes one call.
func (m *Map) DeleteByKind(typ *abi.MapType, key unsafe.Pointer) {
	isWord := typ.Key.TFlag&abi.TFlagRegularMemory != 0 && !typ.Key.Pointers()
	switch {
	case typ.IndirectElem():
		m.Delete(typ, key)
	case typ.Key.Kind() == abi.String:
		remove(typ, m, *(*keyString)(key))
	case isWord && typ.Key.Size_ == 8:
		remove(typ, m, *(*key64)(key))
	case isWord && typ.Key.Size_ == 4:
		remove(typ, m, *(*key32)(key))
	default:
		m.Delete(typ, key)
	}
}

//go:linkname lookUp32 runtime.mapaccess2_fast32
func lookUp32(typ *abi.MapType, m *Map, key key32) (unsafe.Pointer, bool) { return lookUp(typ, m, key) }

//go:linkname lookUp64 runtime.mapaccess2_fast64
func lookUp64(typ *abi.MapType, m *Map, key key64) (unsafe.Pointer, bool) { return lookUp(typ, m, key) }

//go:linkname lookUpString runtime.mapaccess2_faststr
func lookUpString(typ *abi.MapType, m *Map, key keyString) (unsafe.Pointer, bool) {
	return lookUp(typ, m, key)
}

//go:linkname assign32 runtime.mapassign_fast32
func assign32(typ *abi.MapType, m *Map, key key32) unsafe.Pointer { return assign(typ, m, key) }

//go:linkname assign64 runtime.mapassign_fast64
func assign64(typ *abi.MapType, m *Map, key key64) unsafe.Pointer { return assign(typ, m, key) }

//go:linkname assignPointer runtime.mapassign_fast64ptr
func assignPointer(typ *abi.MapType, m *Map, key keyPointer) unsafe.Pointer {
	return assign(typ, m, key)
}

//go:linkname assignString runtime.mapassign_faststr
func assignString(typ *abi.MapType, m *Map, key keyString) unsafe.Pointer { return assign(typ, m, key) }
