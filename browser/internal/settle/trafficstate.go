package settle

import (
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// trafficState sums up the traffic at one moment.
type trafficState struct {
	fresh, polling time.Time // until when each kind is worth waiting for
	overdue        bool      // something that may hold text is in flight, awaited or not
	essential      bool      // the page cannot be read without what is in flight
	unstyled       bool      // a style sheet is in flight
	requests       int
	sockets        int
	arrivals       int
	documents      int
	workersCount   bool
	ignored        bool // a request of a worker is in flight, and not waited for
	reloads        bool // the main frame keeps loading one address
}

func (t *traffic) snapshot() trafficState {
	t.mu.Lock()
	defer t.mu.Unlock()
	f := trafficState{sockets: len(t.sockets), arrivals: t.arrivals, documents: t.documents, reloads: t.reloads > 1, overdue: t.parsing}
	f.workersCount = t.workersCount
	if t.parsing {
		f.fresh = time.Now().Add(endlessTimeout)
	}
	for _, p := range t.pending {
		if t.ignores(p) {
			f.ignored = true
			continue
		}
		if p.kind != "" {
			f.requests++
		}
		if p.polling {
			f.polling = later(f.polling, p.giveUp)
		} else {
			f.fresh = later(f.fresh, p.giveUp)
		}
		f.overdue = f.overdue || !p.polling && timeoutByType[p.kind] >= contentTimeout
		f.unstyled = f.unstyled || p.kind == proto.NetworkResourceTypeStylesheet
	}
	f.essential = time.Until(f.fresh) > contentTimeout
	return f
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// navigating reports whether a frame has asked for a document that it does not have yet.
func (t *traffic) navigating(frame proto.PageFrameID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.pending {
		if p.kind == proto.NetworkResourceTypeDocument && p.frame == frame && p.loader != t.loaders[frame] {
			return true
		}
	}
	return false
}
