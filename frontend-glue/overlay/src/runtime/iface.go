package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// itabCache maps pairs of an interface and a type to itabs, by linear probing. An itab whose first method is zero
// records that the type lacks a method. Itabs need not be unique, so writers take no lock either: an entry that is
// lost in a race with growth is built again. At most half the slots are ever claimed, so every probe ends.
type itabCache struct {
	slots   []atomic.Pointer[abi.ITab]
	claimed atomic.Int64
}

// The collector does not follow the first word of an interface value, so this list keeps every itab alive.
type itabOwner struct {
	next *itabOwner
	itab *abi.ITab
}

var (
	itabs      atomic.Pointer[itabCache]
	itabOwners atomic.Pointer[itabOwner]
)

func initItabs() { itabs.Store(&itabCache{slots: make([]atomic.Pointer[abi.ITab], 64)}) }

func itabHash(inter *abi.InterfaceType, t *abi.Type) uintptr {
	return (uintptr(unsafe.Pointer(inter))<<17 ^ uintptr(unsafe.Pointer(t))) * 0x9e3779b97f4a7c15 >> 40
}

func (cache *itabCache) slot(hash uintptr) *atomic.Pointer[abi.ITab] {
	index := hash & uintptr(len(cache.slots)-1)
	return (*atomic.Pointer[abi.ITab])(unsafe.Add(unsafe.Pointer(unsafe.SliceData(cache.slots)), index*wordSize))
}

func (cache *itabCache) tryAdd(itab *abi.ITab) bool {
	if cache.claimed.Add(1) > int64(len(cache.slots)/2) {
		return false
	}
	for hash := itabHash(itab.Inter, itab.Type); !cache.slot(hash).CompareAndSwap(nil, itab); hash++ {
	}
	return true
}

func getitab(inter *abi.InterfaceType, t *abi.Type) *abi.ITab {
	if t == nil {
		return nil
	}
	cache := itabs.Load()
	for hash := itabHash(inter, t); ; hash++ {
		itab := cache.slot(hash).Load()
		if itab == nil {
			itab = addItab(inter, t)
		} else if itab.Type != t || itab.Inter != inter {
			continue
		}
		if itab.Fun[0] == 0 {
			return nil
		}
		return itab
	}
}

//go:noinline
func addItab(inter *abi.InterfaceType, t *abi.Type) *abi.ITab {
	const headerWords = int(unsafe.Offsetof(abi.ITab{}.Fun) / wordSize)
	words := make([]unsafe.Pointer, headerWords+max(len(inter.Methods), 1))
	itab := (*abi.ITab)(unsafe.Pointer(&words[0]))
	itab.Inter, itab.Type, itab.Hash = inter, t, t.Hash
	if matchMethods(inter, t, words[headerWords:]) != "" {
		itab.Fun[0] = 0
	}

	owner := &itabOwner{itabOwners.Load(), itab}
	for !itabOwners.CompareAndSwap(owner.next, owner) {
		owner.next = itabOwners.Load()
	}
	if cache := itabs.Load(); !cache.tryAdd(itab) {
		larger := &itabCache{slots: make([]atomic.Pointer[abi.ITab], 2*len(cache.slots))}
		larger.tryAdd(itab)
		for i := range cache.slots {
			if old := cache.slots[i].Load(); old != nil {
				larger.tryAdd(old)
			}
		}
		itabs.CompareAndSwap(cache, larger)
	}
	return itab
}

// matchMethods stores in code, unless it is nil, what implements each method of inter for t. It returns the name of
// the first method that t lacks, or "". Both lists of methods are in the same order.
func matchMethods(inter *abi.InterfaceType, t *abi.Type, code []unsafe.Pointer) (missing string) {
	var candidates []abi.Method
	var home abi.Name
	if uncommon := t.Uncommon(); uncommon != nil {
		candidates, home = uncommon.Methods(), nameAt(uncommon.PkgPath)
	}
	for i, wanted := range inter.Methods {
		name, signature := nameAt(wanted.Name), resolveOff(int32(wanted.Typ))
		for {
			if len(candidates) == 0 {
				return name.Name()
			}
			method := &candidates[0]
			candidates = candidates[1:]
			has := nameAt(method.Name)
			if resolveOff(int32(method.Mtyp)) != signature || has.Name() != name.Name() {
				continue
			}
			if has.IsExported() || namePackage(has, home) == namePackage(name, inter.PkgPath) {
				if code != nil {
					code[i] = resolveOff(int32(method.Ifn))
				}
				break
			}
		}
	}
	return ""
}

func assertitab(inter *abi.InterfaceType, t, static *abi.Type) *abi.ITab {
	itab := getitab(inter, t)
	if itab == nil {
		panicMissingMethod(inter, t)
	}
	return itab
}

//go:noinline
func panicMissingMethod(inter *abi.InterfaceType, t *abi.Type) {
	err := &TypeAssertionError{have: t, want: &inter.Type}
	if t != nil {
		err.missingMethod = matchMethods(inter, t, nil)
	}
	panic(err)
}

func efaceeq(t *abi.Type, x, y unsafe.Pointer) bool {
	if t == nil {
		return true
	}
	if t.Equal == nil {
		panicWithType("comparing uncomparable type ", t)
	}
	if t.IsDirectIface() {
		return x == y
	}
	return t.Equal(abi.NoEscape(x), abi.NoEscape(y))
}
