package main

import (
	"context"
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

// addTo adds up the stages of the call that has just ended.
func (p *progress) addTo(totals map[string]time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	end := time.Now()
	for i := len(p.notices) - 1; i >= 0; i-- {
		totals[p.notices[i].stage] += end.Sub(p.notices[i].at)
		end = p.notices[i].at
	}
	p.notices = nil
}
