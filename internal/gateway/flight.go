package gateway

import (
	"context"
	"time"

	"picket/internal/caller"
)

// flight is a call that a server is working on.
type flight struct {
	ctx     context.Context
	silence *time.Timer
}

func (b *backend) track(f *flight) (done func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls[f] = struct{}{}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.calls, f)
	}
}

// flightOfSoleCaller returns a call in flight, if all of them are one caller's.
// A sampling request does not say which call it serves.
func (b *backend) flightOfSoleCaller() *flight {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found *flight
	for f := range b.calls {
		if found != nil && caller.From(found.ctx) != caller.From(f.ctx) {
			return nil
		}
		found = f
	}
	return found
}

func (b *backend) isIdle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.calls) == 0
}
