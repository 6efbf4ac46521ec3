// Package lightdeps gives package testing what it may not import itself. It stands in for testdeps when a test
// writes no profile and has no fuzz corpus on disk, and spares such a test some forty packages.
package lightdeps

import (
	"errors"
	"fmt"
	"internal/testlog"
	"io"
	"reflect"
	"regexp"
	"sync"
	"time"
)

// The generated main package sets these.
var ImportPath, ModulePath string

type TestDeps struct{}

// The alias must be identical to package testing's, which is private.
type seed = struct {
	Parent     string
	Path       string
	Data       []byte
	Values     []any
	Generation int
	IsSeed     bool
}

var (
	errLight = errors.New("this test executable was built without support for it; build it with gort test -c")

	// From a pattern's text to its *regexp.Regexp.
	patterns sync.Map
)

func (TestDeps) ImportPath() string { return ImportPath }
func (TestDeps) ModulePath() string { return ModulePath }

func (TestDeps) MatchString(pattern, name string) (bool, error) {
	compiled, known := patterns.Load(pattern)
	if !known {
		var err error
		if compiled, err = regexp.Compile(pattern); err != nil {
			return false, err
		}
		patterns.Store(pattern, compiled)
	}
	return compiled.(*regexp.Regexp).MatchString(name), nil
}

func (TestDeps) SetPanicOnExit0(on bool) { testlog.SetPanicOnExit0(on) }

// CheckCorpus verifies that the values given to F.Add suit the fuzz function.
func (TestDeps) CheckCorpus(values []any, want []reflect.Type) error {
	if len(values) != len(want) {
		return fmt.Errorf("wrong number of values in corpus entry: %d, want %d", len(values), len(want))
	}
	for i, value := range values {
		if got := reflect.TypeOf(value); got != want[i] {
			return fmt.Errorf("mismatched types in corpus entry: value %d is a %v, want %v", i, got, want)
		}
	}
	return nil
}

// ReadCorpus finds nothing, since a package with testdata/fuzz gets testdeps instead.
func (TestDeps) ReadCorpus(string, []reflect.Type) ([]seed, error) { return nil, nil }

func (TestDeps) StartCPUProfile(io.Writer) error             { return errLight }
func (TestDeps) StopCPUProfile()                             {}
func (TestDeps) WriteProfileTo(string, io.Writer, int) error { return errLight }
func (TestDeps) StartTestLog(io.Writer)                      {}
func (TestDeps) StopTestLog() error                          { return errLight }
func (TestDeps) RunFuzzWorker(func(seed) error) error        { return errLight }

func (TestDeps) CoordinateFuzzing(time.Duration, int64, time.Duration, int64, int, []seed, []reflect.Type, string, string) error {
	return errLight
}

// An empty mode tells package testing that nothing is instrumented.
func (TestDeps) InitRuntimeCoverage() (string, func(string, string) (string, error), func() float64) {
	return "", nil, nil
}
func (TestDeps) ResetCoverage()    {}
func (TestDeps) SnapshotCoverage() {}
