package runtime

import "internal/strconv"

// Faults that the compiler's own checks do not cover: those through unsafe pointers and mappings.

const (
	signalBus = 7
	signalFPE = 8
)

type fault struct {
	signal, code int32
	address, pc  uintptr
}

func hex(value uintptr) string { return "0x" + strconv.FormatUint(uint64(value), 16) }

func (f *fault) describe() string {
	name := "SIGSEGV: segmentation violation"
	switch f.signal {
	case signalBus:
		name = "SIGBUS: bus error"
	case signalFPE:
		name = "SIGFPE: floating-point exception"
	}
	return "[signal " + name + " code=" + hex(uintptr(f.code)) + " addr=" + hex(f.address) + " pc=" + hex(f.pc) + "]\n"
}

// sigpanic runs as if the instruction that faulted had called it.
func sigpanic(signal, code int32, address, pc uintptr) {
	const (
		unmappedPage = 4096
		fromKernel   = 0x80 // A general protection fault, which has no address.
	)
	state := goroutineLocals()
	state.lastFault = fault{signal, code, address, pc}
	switch {
	case signal == signalFPE:
		state.faultValue = divideError
	case address < unmappedPage && code != fromKernel:
		state.faultValue = memoryError
	case state.panicOnFault:
		state.faultValue = errorAddressString{address}
	default:
		crash("unexpected fault address " + hex(address) + "\nfatal error: fault\n" + state.lastFault.describe())
	}
	panic(state.faultValue)
}

// describeLastFault describes the signal that p came from, if it did.
func describeLastFault(p *panicRecord) string {
	if state := goroutineLocals(); state.faultValue != nil && *efaceOf(&state.faultValue) == *efaceOf(&p.value) {
		return state.lastFault.describe()
	}
	return ""
}

func setPanicOnFault(enabled bool) (previous bool) {
	state := goroutineLocals()
	previous, state.panicOnFault = state.panicOnFault, enabled
	return previous
}
