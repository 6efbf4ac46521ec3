// Package runtime is gort's replacement for Go's package of that name. It is a thin layer: scheduling, timers and
// memory belong to libgort, which it reaches through <gort/gort.h>. What remains here is particular to Go: type
// descriptors, maps, strings, and the wording of panics.
//
// frontend-glue/lower/runtime_calls.def lists the functions that compiled code calls. C functions named gort_go_* are
// in the overlay's support library.
package runtime

const (
	Compiler        = "gc"
	GOOS     string = "linux"
	GOARCH   string = "amd64"
)

// The driver defines these for each program.

//gort:c gort_go_default_godebug
var defaultGODEBUG string

//gort:c gort_go_default_goroot
var defaultGOROOT string

//gort:c gort_go_build_version
var buildVersion string

// Version returns the version of Go whose library the program was built with.
func Version() string { return buildVersion }

// GOROOT returns $GOROOT as it was at start-up, or else the tree that the program was built with.
func GOROOT() string {
	if root := getenv("GOROOT"); root != "" {
		return root
	}
	return defaultGOROOT
}
