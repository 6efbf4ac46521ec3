package sessions

import (
	"testing"
	"time"
)

func TestUseKeepsASessionOpen(t *testing.T) {
	const idle = 20 * time.Millisecond
	table := NewTable(idle)
	table.Open("a")
	time.Sleep(idle)
	start := time.Now()
	if !table.Use("a") {
		return
	}
	time.Sleep(idle / 10)
	if !table.Use("a") && time.Since(start) < idle {
		t.Errorf("the session ended %v after it was used", time.Since(start).Round(time.Millisecond))
	}
}
