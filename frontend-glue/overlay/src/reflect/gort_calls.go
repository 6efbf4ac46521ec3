package reflect

import (
	"internal/abi"
	"unsafe"
)

// The Go halves of makeFuncStub and methodValueCall. The assembly moves the slots that are machine registers. The
// others lie below the frame, which only exists if the signature needs it; see docs/go-conventions.md.

const (
	gortFloatArgumentRegisters = 8
	gortResultRegisters        = 4 // Of each kind.
)

func gortIntSlot(frame unsafe.Pointer, k int) *uintptr { return (*uintptr)(unsafe.Add(frame, 8*(3-k))) }
func gortFloatSlot(frame unsafe.Pointer, k int) *uint64 {
	return (*uint64)(unsafe.Add(frame, 8*(-2-k)))
}

func gortLoadArguments(layout *abiDesc, ctxt *makeFuncCtxt, frame unsafe.Pointer, registers *abi.RegArgs) {
	for k := gortFloatArgumentRegisters; k < layout.call.fregs; k++ {
		registers.Floats[k] = *gortFloatSlot(frame, k)
	}
	moveMakeFuncArgPtrs(ctxt, registers)
}

func gortStoreResults(layout *abiDesc, frame unsafe.Pointer, registers *abi.RegArgs) {
	for k := gortResultRegisters; k < layout.ret.iregs; k++ {
		*gortIntSlot(frame, k) = registers.Ints[k]
	}
	for k := gortResultRegisters; k < layout.ret.fregs; k++ {
		*gortFloatSlot(frame, k) = registers.Floats[k]
	}
}

//gort:wrapper
func gortEnterMadeFunc(ctxt *makeFuncImpl, frame unsafe.Pointer, registers *abi.RegArgs) {
	_, _, layout := funcLayout(ctxt.ftyp, nil)
	gortLoadArguments(&layout, &ctxt.makeFuncCtxt, frame, registers)
	var resultsValid bool
	callReflect(ctxt, frame, &resultsValid, registers)
	gortStoreResults(&layout, frame, registers)
}

//gort:wrapper
func gortEnterMethodValue(ctxt *methodValue, frame unsafe.Pointer, registers *abi.RegArgs) {
	_, signature, _ := methodReceiver("call", ctxt.rcvr, ctxt.method)
	_, _, layout := funcLayout(signature, nil)
	gortLoadArguments(&layout, &ctxt.makeFuncCtxt, frame, registers)
	var resultsValid bool
	callMethod(ctxt, frame, &resultsValid, registers)
	gortStoreResults(&layout, frame, registers)
}
