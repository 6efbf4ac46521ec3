// Package sessions keeps sessions that end when they have not been used for a while.
//
// It has a bug, which docs/debugging.md finds and fix.patch corrects.
package sessions

import (
	"sync"
	"time"
)

// A Table holds the open sessions, each with the timer that will end it.
type Table struct {
	idle   time.Duration
	mu     sync.Mutex
	timers map[string]*time.Timer
}

// NewTable returns a table whose sessions end after the given time without use.
func NewTable(idle time.Duration) *Table {
	return &Table{idle: idle, timers: map[string]*time.Timer{}}
}

// Open begins a session.
func (t *Table) Open(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timers[id] = time.AfterFunc(t.idle, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.timers, id)
	})
}

// Use reports whether the session is open. If so, it stays open for the whole idle time from now.
func (t *Table) Use(id string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	timer, open := t.timers[id]
	if !open {
		return false
	}
	timer.Reset(t.idle)
	return true
}
