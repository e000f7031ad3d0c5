package settle

import "github.com/go-rod/rod/lib/proto"

// Most workers index a page or report on it, and take longer than the page itself.
// They are waited for only once the page has shown a sign of needing them (see
// needsWorkers in status.js), or someone has acted on it.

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
