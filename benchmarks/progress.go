package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progress times the stages of a call by its progress notices.
type progress struct {
	mu      sync.Mutex
	notices []notice
}

type notice struct {
	stage string
	at    time.Time
}

func (p *progress) note(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notices = append(p.notices, notice{request.Params.Message, time.Now()})
}

// take returns the notices so far, and forgets them.
func (p *progress) take() (notices []notice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	notices, p.notices = p.notices, nil
	return notices
}

// addTo adds up the stages of the call that has just ended.
func (p *progress) addTo(totals map[string]time.Duration) {
	end := time.Now()
	for _, n := range slices.Backward(p.take()) {
		totals[n.stage] += end.Sub(n.at)
		end = n.at
	}
}
