// Package bugs holds classic concurrency bugs, one to a test. The tag "fixed" corrects them all.
package bugs

import (
	"fmt"
	"testing"
	"time"
)

// together runs the parts at once. It turns a panic or a hang into a failure, so that go test -count can count them.
func together(t *testing.T, parts ...func()) {
	results := make(chan any, len(parts))
	for _, part := range parts {
		go func() {
			defer func() { results <- recover() }()
			part()
		}()
	}
	for range parts {
		select {
		case failure := <-results:
			if failure != nil {
				t.Fatal(failure)
			}
		case <-time.After(200 * time.Millisecond):
			t.Fatal("stuck")
		}
	}
}

func expect[T comparable](got, want T) {
	if got != want {
		panic(fmt.Sprintf("got %v, want %v", got, want))
	}
}
