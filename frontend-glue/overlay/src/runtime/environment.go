package runtime

import (
	"internal/stringslite"
	"sync/atomic"
	"unsafe"
)

// As the process received them.
var (
	arguments, environment []string
	auxv                   []uintptr
)

func initEnvironment(argv **byte) {
	var rest **byte
	arguments, rest = cStrings(argv)
	environment, rest = cStrings(rest)
	words, count := unsafe.Slice((*uintptr)(unsafe.Pointer(rest)), 1<<20), 0
	for words[count] != 0 {
		count += 2
	}
	auxv = words[:count:count]
}

// cStrings reads a list that ends in a null pointer, and returns what follows it.
func cStrings(first **byte) (texts []string, rest **byte) {
	pointers, count := unsafe.Slice(first, 1<<31), 0
	for pointers[count] != nil {
		count++
	}
	texts = make([]string, count)
	for i := range texts {
		texts[i] = cString(pointers[i])
	}
	return texts, &pointers[count+1]
}

func getAuxv() []uintptr { return auxv }

//go:linkname osArguments os.runtime_args
func osArguments() []string { return append([]string{}, arguments...) }

//go:linkname syscallEnvironment syscall.runtime_envs
func syscallEnvironment() []string { return append([]string{}, environment...) }

func getenv(name string) string {
	for _, entry := range environment {
		if key, value, _ := stringslite.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

var godebug struct {
	current          atomic.Pointer[string] // $GODEBUG, once the program has changed it.
	update           func(defaults, current string)
	newNonDefaultUse func(name string) func()
}

func currentGODEBUG() string {
	if changed := godebug.current.Load(); changed != nil {
		return *changed
	}
	return getenv("GODEBUG")
}

// godebugSetting returns the last value that $GODEBUG, or else the build, gives to name.
func godebugSetting(name string) (value string) {
	for _, list := range [...]string{defaultGODEBUG, currentGODEBUG()} {
		for list != "" {
			var setting string
			setting, list, _ = stringslite.Cut(list, ",")
			if key, text, _ := stringslite.Cut(setting, "="); key == name {
				value = text
			}
		}
	}
	return value
}

func nilPanicsAllowed() bool {
	allowed := godebugSetting("panicnil") == "1"
	if allowed && godebug.newNonDefaultUse != nil {
		godebug.newNonDefaultUse("panicnil")()
	}
	return allowed
}

//go:linkname environmentChanged syscall.runtimeSetenv
func environmentChanged(name, value string) {
	if name != "GODEBUG" {
		return
	}
	current := value
	godebug.current.Store(&current)
	if godebug.update != nil {
		godebug.update(defaultGODEBUG, value)
	}
}

//go:linkname environmentUnset syscall.runtimeUnsetenv
func environmentUnset(name string) { environmentChanged(name, "") }

//go:linkname environmentCleared syscall.runtimeClearenv
func environmentCleared(map[string]int) { environmentUnset("GODEBUG") }

//go:linkname watchGODEBUG internal/godebug.setUpdate
func watchGODEBUG(update func(defaults, current string)) {
	godebug.update = update
	update(defaultGODEBUG, currentGODEBUG())
}

//go:linkname setNewNonDefaultUse internal/godebug.setNewIncNonDefault
func setNewNonDefaultUse(create func(name string) func()) { godebug.newNonDefaultUse = create }

// Counters that other packages offer to runtime/metrics.
var registeredMetrics struct {
	lock    mutex
	readers map[string]func() uint64
}

//go:linkname registerMetric internal/godebug.registerMetric
func registerMetric(name string, read func() uint64) {
	registeredMetrics.lock.lock()
	if registeredMetrics.readers == nil {
		registeredMetrics.readers = map[string]func() uint64{}
	}
	registeredMetrics.readers[name] = read
	registeredMetrics.lock.unlock()
}

func registeredMetric(name string) func() uint64 {
	registeredMetrics.lock.lock()
	defer registeredMetrics.lock.unlock()
	return registeredMetrics.readers[name]
}
