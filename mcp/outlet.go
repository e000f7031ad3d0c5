package mcp

import (
	"io"
	"sync"
)

// outlet is the one way out, and scrubs all that leaves. mcp-go writes each frame in a single call.
type outlet struct {
	scrub func([]byte) []byte

	mu  sync.Mutex
	out io.Writer
}

func (o *outlet) Write(data []byte) (int, error) {
	scrubbed := o.scrub(data)
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, err := o.out.Write(scrubbed); err != nil {
		return 0, err
	}
	return len(data), nil
}
