// Package pause waits in a way that a context can cut short.
package pause

import (
	"context"
	"time"
)

// For waits that long. It returns false if ctx ends first.
func For(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
