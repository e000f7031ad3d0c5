package warden

import (
	"context"
	"sync"
	"time"

	"picket/internal/caller"
)

// waryFor is how long after an injection a caller's new hosts need approval.
const waryFor = 30 * time.Minute

// maxKnownHosts bounds what is remembered of one caller. Hosts past it count as new.
const maxKnownHosts = 10_000

// NoteServed tells the warden that the caller named in ctx was served a page from
// a host, and whether a rule found an injection on it. After one, the caller's
// requests to hosts that it had not used need approval for 30 minutes.
func (w *Warden) NoteServed(ctx context.Context, host string, certainInjection bool) {
	name := caller.From(ctx)
	if parsed, ok := parseHost(host); ok {
		w.exposure.use(name, parsed.name)
	}
	if certainInjection {
		w.exposure.expose(name)
	}
}

// exposure remembers each caller's hosts and latest injection.
type exposure struct {
	mu      sync.Mutex
	callers map[string]*history
}

type history struct {
	hosts     map[string]bool
	waryUntil time.Time
}

func (h *history) wary() bool { return time.Now().Before(h.waryUntil) }

// of needs the mutex held.
func (e *exposure) of(name string) *history {
	if e.callers == nil {
		e.callers = map[string]*history{}
	}
	if e.callers[name] == nil {
		e.callers[name] = &history{hosts: map[string]bool{}}
	}
	return e.callers[name]
}

// use learns nothing while wary, or an injection could have its host fetched once to make it known.
func (e *exposure) use(name string, hosts ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	h := e.of(name)
	for _, host := range hosts {
		if !h.wary() && len(h.hosts) < maxKnownHosts {
			h.hosts[host] = true
		}
	}
}

func (e *exposure) expose(name string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.of(name).waryUntil = time.Now().Add(waryFor)
}

func (e *exposure) distrusts(name, host string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	h := e.of(name)
	return h.wary() && !h.hosts[host]
}
