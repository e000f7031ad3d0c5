package settle

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/page"
)

// Most workers index a page or report on it, and take longer than the page itself.
// They are waited for only once the page has shown a sign of needing them (see
// needsWorkers in status.js), or someone has acted on it. What a worker would have
// said cannot be known without waiting, so a page that listens to one gets a note.

const noteWorker page.Note = "A background script of the page was not waited for to its end. If it adds text, wait_for can wait for that."

// leftWorker reports whether the page listens to a worker that was paused, is fetching unawaited, or has yet to answer.
func (p *Page) leftWorker(state trafficState) bool {
	cutShort := len(p.pausedWorkers) > 0 || state.ignored
	return slices.ContainsFunc(p.views, func(v view) bool { return v.MissesAnswer || v.HearsWorker && cutShort })
}

// awaitLastAnswer gives a worker that the page needs a moment more, once for all that scrolling has asked of it.
func (p *Page) awaitLastAnswer(ctx context.Context) error {
	if main := p.views[0]; !main.AwaitsWorker || !main.MissesAnswer {
		return nil
	}
	limits := reactTimeouts
	limits.worker = time.Second
	return p.wait(ctx, limits, "")
}

// pauseIdleWorkers stops the workers that nothing waits for, which would take the processor from the page.
func (p *Page) pauseIdleWorkers() {
	if p.traffic.snapshot().workersCount {
		return
	}
	p.pausedWorkers = p.tab.Workers()
	for _, worker := range p.pausedWorkers {
		worker.Start(proto.DebuggerEnable{})
		worker.Start(proto.DebuggerPause{})
	}
}

// awaitWorkers lets the workers run, and makes their requests count from now on.
func (p *Page) awaitWorkers() {
	for _, worker := range p.pausedWorkers {
		worker.Start(proto.DebuggerDisable{})
	}
	p.pausedWorkers = nil
	p.traffic.mu.Lock()
	defer p.traffic.mu.Unlock()
	p.traffic.workersCount = true
}

// ignores reports whether nothing is to wait for a request. The caller holds the lock.
func (t *traffic) ignores(p *pending) bool { return p.ofWorker && !t.workersCount }
