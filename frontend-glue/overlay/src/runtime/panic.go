package runtime

import (
	"internal/abi"
	"internal/strconv"
	"unsafe"
)

// panicRecord is a gort_panic.
type panicRecord struct {
	value               any
	older               *panicRecord
	dispatchFrame       uintptr
	recovered, isGoexit bool
}

//gort:c gort_panic_raise
//go:noescape
func raisePanic(p *panicRecord)

//gort:c gort_panic_recover
func recoverPanic(frame uintptr) *panicRecord

//gort:c gort_goexit
func exitGoroutine()

// crash prints text and the tracebacks that GOTRACEBACK asks for, and ends the process.
//
//gort:c gort_go_crash
//go:noescape
func crash(text string)

//gort:c gort_go_fatal
//go:noescape
func crashWithFatalError(text string, isInternal bool)

// throw reports a broken invariant, and fatal a mistake of the program. Neither can be recovered.
func throw(text string) { crashWithFatalError(text, true) }
func fatal(text string) { crashWithFatalError(text, false) }

func panicPlain(text string) { panic(plainError(text)) }

// Goexit makes the deferred calls of the calling goroutine, and ends it.
func Goexit() { exitGoroutine() }

//go:noinline
func gopanic(value any) {
	if value == nil && !nilPanicsAllowed() {
		value = new(PanicNilError)
	}
	p := panicRecord{value: value}
	raisePanic(&p)
	crash(describePanics(&p) + describeLastFault(&p))
}

//go:noinline
func gorecover() any {
	if p := recoverPanic(frameAddress()); p != nil {
		return p.value
	}
	return nil
}

// describePanics lists newest and the panics that it interrupted, oldest first.
//
//go:noinline
func describePanics(newest *panicRecord) string {
	defer func() {
		const text = "panic while printing panic value: "
		switch value := recover().(type) {
		case nil:
		case string:
			throw(text + value)
		default:
			throw(text + "type " + typeString(efaceOf(&value).Type))
		}
	}()
	var lines []string
	for p := newest; p != nil; p = p.older {
		if p.isGoexit {
			continue
		}
		repeated := false
		for p.older != nil && !p.older.isGoexit && *efaceOf(&p.older.value) == *efaceOf(&p.value) {
			p, repeated = p.older, true
		}
		note := ""
		if p.recovered && repeated {
			note = " [recovered, repanicked]"
		} else if p.recovered {
			note = " [recovered]"
		}
		lines = append(lines, "panic: "+describeValue(p.value)+note+"\n")
	}
	text := []byte(lines[len(lines)-1])
	for i := len(lines) - 2; i >= 0; i-- {
		text = append(append(text, '\t'), lines[i]...)
	}
	return string(text)
}

// indent keeps the later lines of a panic's text from looking like the start of a traceback.
func indent(text string) string {
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if out = append(out, text[i]); text[i] == '\n' {
			out = append(out, '\t')
		}
	}
	return string(out)
}

func describeValue(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case error:
		return indent(value.Error())
	case interface{ String() string }:
		return indent(value.String())
	}
	t, data := efaceOf(&value).Type, efaceOf(&value).Data
	text, isBasic := describeBasic(t, data)
	switch name, kind := typeString(t), t.Kind(); {
	case !isBasic:
		return "(" + name + ") " + hex(uintptr(data))
	case typePackage(t) == "":
		return text
	case kind == abi.String:
		return name + `("` + text + `")`
	case kind == abi.Complex64 || kind == abi.Complex128:
		return name + text
	default:
		return name + "(" + text + ")"
	}
}

func describeBasic(t *abi.Type, data unsafe.Pointer) (text string, isBasic bool) {
	switch kind := t.Kind(); {
	case kind == abi.Bool:
		return strconv.FormatBool(*(*bool)(data)), true
	case abi.Int <= kind && kind <= abi.Uintptr:
		var word uint64
		copyString(unsafe.Pointer(&word), unsafe.String((*byte)(data), t.Size_))
		if unused := 64 - 8*t.Size_; kind < abi.Uint {
			return strconv.FormatInt(int64(word<<unused)>>unused, 10), true
		}
		return strconv.FormatUint(word, 10), true
	case kind == abi.Float32:
		return strconv.FormatFloat(float64(*(*float32)(data)), 'g', -1, 32), true
	case kind == abi.Float64:
		return strconv.FormatFloat(*(*float64)(data), 'g', -1, 64), true
	case kind == abi.Complex64:
		return strconv.FormatComplex(complex128(*(*complex64)(data)), 'g', -1, 64), true
	case kind == abi.Complex128:
		return strconv.FormatComplex(*(*complex128)(data), 'g', -1, 128), true
	case kind == abi.String:
		return indent(*(*string)(data)), true
	}
	return "", false
}
