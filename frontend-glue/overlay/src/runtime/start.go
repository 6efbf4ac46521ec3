package runtime

import (
	"internal/cpu"
	"internal/runtime/hashing"
	"unsafe"
)

//gort:c gort_go_start
func startRuntime(main uintptr, argv **byte, firstRoot, endOfRoots unsafe.Pointer)

//gort:c gort_set_fault_handler
func setFaultHandler(handler uintptr)

//gort:c gort_panic_in_progress
func anyPanicInProgress() bool

//gort:c gort_exit
func exit(status int32)

// start is called by C's main, on no goroutine, and does not return.
func start(argc int32, argv **byte) {
	firstRoot, endOfRoots := globalRoots()
	startRuntime(funcPC(main), argv, firstRoot, endOfRoots)
}

// main is the main goroutine.
func main(argv **byte) {
	// Initialisers run on the main thread, so that one of them can keep main.main there.
	LockOSThread()
	setFaultHandler(funcPC(sigpanic))
	hashing.Init(rand)
	initItabs()
	initMaps()
	initEnvironment(argv)
	cpu.Initialize(currentGODEBUG())
	startHeapProfile(&MemProfileRate)
	initRuntime()
	initProgram()
	UnlockOSThread()

	mainMain()

	// A deferred call of a panic may be what let main.main return. The panic gets a chance to be reported.
	for tries := 0; tries < 1000 && anyPanicInProgress(); tries++ {
		Gosched()
	}
	checkLeaks(0)
	exit(0)
}
