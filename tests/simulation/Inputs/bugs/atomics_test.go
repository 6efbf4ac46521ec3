package bugs

import (
	"sync/atomic"
	"testing"
)

func TestLostUpdate(t *testing.T) {
	var hits atomic.Int64
	count := func() {
		if fixed {
			hits.Add(1)
		} else {
			hits.Store(hits.Load() + 1)
		}
	}
	together(t, count, count)
	together(t, func() { expect(hits.Load(), 2) })
}
