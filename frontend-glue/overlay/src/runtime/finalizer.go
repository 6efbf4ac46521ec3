package runtime

import (
	"internal/abi"
	"unsafe"
)

//gort:c gort_object_base
//go:noescape
func objectBase(address unsafe.Pointer) uintptr

//gort:c gort_set_finalizer
func setFinalizer(object unsafe.Pointer, run uintptr, f *finalizer) bool

//gort:c gort_clear_finalizer
func clearFinalizer(object unsafe.Pointer)

//gort:c gort_add_cleanup
func addCleanup(object unsafe.Pointer, run uintptr, call func()) uint64

//gort:c gort_stop_cleanup
func stopCleanup(object uintptr, id uint64)

type finalizer struct {
	function   unsafe.Pointer
	typeWord   uintptr // If the parameter is an interface, its first word; else zero.
	resultSize uintptr
}

// SetFinalizer arranges for finalizer(obj) to be called on another goroutine once obj is unreachable. A nil finalizer
// removes that arrangement.
func SetFinalizer(obj any, finalizer any) {
	const prefix = "runtime.SetFinalizer: "
	object, function := efaceOf(&obj), efaceOf(&finalizer)
	if object.Type == nil {
		throw(prefix + "first argument is nil")
	}
	if object.Type.Kind() != abi.Pointer {
		throw(prefix + "first argument is " + typeString(object.Type) + ", not pointer")
	}
	if object.Data == nil {
		throw(prefix + "pointer not in allocated block")
	}
	const tinySize = 16 // Go packs smaller objects without pointers together, so it accepts any address for them.
	elem, base := object.Type.Elem(), objectBase(object.Data)
	if base != 0 && base != uintptr(object.Data) && (elem.Pointers() || elem.Size_ >= tinySize) {
		throw(prefix + "pointer not at beginning of allocated block")
	}
	if function.Type == nil {
		clearFinalizer(object.Data)
	} else if !setFinalizer(object.Data, funcPC(runFinalizer), newFinalizer(object.Type, *function)) {
		throw(prefix + "finalizer already set")
	}
}

func newFinalizer(object *abi.Type, function abi.EmptyInterface) *finalizer {
	signature := function.Type.FuncType()
	if signature == nil {
		throw("runtime.SetFinalizer: second argument is " + typeString(function.Type) + ", not a function")
	}
	f := &finalizer{function: function.Data}
	if signature.IsVariadic() || signature.InCount != 1 || !f.accept(object, signature.In(0)) {
		text := "runtime.SetFinalizer: cannot pass " + typeString(object) + " to finalizer " + typeString(function.Type)
		if signature.IsVariadic() {
			text += " because dotdotdot"
		}
		throw(text)
	}
	for _, result := range signature.OutSlice() {
		f.resultSize += (result.Size_ + wordSize - 1) &^ (wordSize - 1)
	}
	return f
}

// accept reports whether a pointer of type object is assignable to parameter, and notes how to pass it.
func (f *finalizer) accept(object, parameter *abi.Type) bool {
	inter := parameter.InterfaceType()
	switch {
	case inter == nil:
		return parameter == object || parameter.Kind() == abi.Pointer && parameter.Elem() == object.Elem() &&
			!(parameter.HasName() && object.HasName())
	case len(inter.Methods) == 0:
		f.typeWord = uintptr(unsafe.Pointer(object))
	default:
		f.typeWord = uintptr(unsafe.Pointer(getitab(inter, object)))
	}
	return f.typeWord != 0
}

func runFinalizer(object unsafe.Pointer, f *finalizer) {
	var registers abi.RegArgs
	registers.Ints[0] = uintptr(object)
	if f.typeWord != 0 {
		registers.Ints[0], registers.Ints[1] = f.typeWord, uintptr(object)
	}
	results := make([]byte, f.resultSize)
	callWithRegisters(f.function, unsafe.Pointer(unsafe.SliceData(results)), f.resultSize, f.resultSize, &registers)
}

// Cleanup is a handle to a call that AddCleanup arranged.
type Cleanup struct {
	id     uint64
	object uintptr
}

// AddCleanup arranges for cleanup(arg) to be called on another goroutine once ptr is unreachable.
func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {
	var argPointer unsafe.Pointer
	if kind := abi.TypeFor[S]().Kind(); kind == abi.Pointer || kind == abi.UnsafePointer {
		argPointer = *(*unsafe.Pointer)(unsafe.Pointer(&arg))
	}
	captured := arg
	return newCleanup(unsafe.Pointer(ptr), argPointer, func() { cleanup(captured) })
}

func newCleanup(object, argPointer unsafe.Pointer, call func()) Cleanup {
	switch base := objectBase(object); {
	case object == nil:
		panic("runtime.AddCleanup: ptr is nil")
	case object == argPointer:
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	case base != 0 && base == objectBase(argPointer):
		panic("runtime.AddCleanup: ptr is within arg, cleanup will never run")
	}
	return Cleanup{addCleanup(object, funcPC(runCleanup), call), uintptr(object)}
}

func runCleanup(call func()) { call() }

// Stop cancels the cleanup, unless it is already due.
func (c Cleanup) Stop() {
	if c.id != 0 {
		stopCleanup(c.object, c.id)
	}
}

// A Pinner keeps objects alive until Unpin. Objects never move.
type Pinner struct{ objects []unsafe.Pointer }

func (p *Pinner) Pin(pointer any) {
	value := efaceOf(&pointer)
	if value.Type == nil {
		panic(errorString("runtime.Pinner: argument is nil"))
	}
	if kind := value.Type.Kind(); kind != abi.Pointer && kind != abi.UnsafePointer {
		panic(errorString("runtime.Pinner: argument is not a pointer: " + typeString(value.Type)))
	}
	p.objects = append(p.objects, value.Data)
}

func (p *Pinner) Unpin() { p.objects = nil }
