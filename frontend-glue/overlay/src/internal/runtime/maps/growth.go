package maps

import (
	"internal/abi"
	"unsafe"
)

// enlarge doubles a table, or splits it in two once it is as large as tables get. Iterators may still read the old one.
//
//gort:replace internal/runtime/maps.(*table).rehash
func enlarge(old *table, typ *abi.MapType, m *Map) {
	if capacity := 2 * uint64(old.capacity); capacity <= maxTableCapacity {
		larger := newTable(typ, capacity, old.index, old.localDepth)
		old.distribute(typ, m.seed, [2]*table{larger, larger})
		m.replaceTable(larger)
	} else {
		var halves [2]*table
		for i := range halves {
			halves[i] = newTable(typ, maxTableCapacity, -1, old.localDepth+1)
		}
		old.distribute(typ, m.seed, halves)
		m.installTableSplit(old, halves[0], halves[1])
	}
	old.index = -1
}

// distribute copies each entry to the new table that the first bit of its hash beyond t's depth selects.
func (t *table) distribute(typ *abi.MapType, seed uintptr, targets [2]*table) {
	for i := uint64(0); i <= t.groups.lengthMask; i++ {
		from := t.groups.group(typ, i)
		for full := from.ctrls().matchFull(); full != 0; full = full.removeFirst() {
			slot := from.key(typ, full.first())
			key := slot
			if typ.IndirectKey() {
				key = *(*unsafe.Pointer)(slot)
			}
			hash := typ.Hasher(key, seed)
			target := targets[hash<<(t.localDepth&63)>>63]
			to := target.firstGroupWithRoom(typ, hash)
			index := to.ctrls().matchEmptyOrDeleted().first()
			to.ctrls().set(index, ctrl(h2(hash)))
			target.used++
			target.growthLeft--
			fillSlot(to.key(typ, index), slot, typ.SlotSize)
		}
	}
}

// fillSlot takes no write barrier: it overwrites no pointer, and the collector still reaches the originals.
func fillSlot(to, from unsafe.Pointer, size uintptr) {
	switch size {
	case 8:
		*(*[8]byte)(to) = *(*[8]byte)(from)
	case 16:
		*(*[16]byte)(to) = *(*[16]byte)(from)
	case 24:
		*(*[24]byte)(to) = *(*[24]byte)(from)
	case 32:
		*(*[32]byte)(to) = *(*[32]byte)(from)
	default:
		copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
	}
}
