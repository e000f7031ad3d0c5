package settle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/devtools"
	"picket/page"
)

const (
	watchInterval = time.Second
	// stuckShare is how much of the time for waiting one script may take.
	stuckShare = 3
)

const noteStuck page.Note = "A script on the page ran without end and was stopped, so parts may be missing."

// stopStuckScripts ends any script that keeps a frame from answering, until the
// function that it returns is called.
func (p *Page) stopStuckScripts(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var group sync.WaitGroup
	group.Go(func() {
		watched := map[*devtools.Session]bool{}
		for sleep(ctx, watchInterval) {
			for _, frame := range p.tab.Frames() {
				if !watched[frame.Session] {
					watched[frame.Session] = true
					group.Go(func() { p.watch(ctx, frame.Session) })
				}
			}
		}
	})
	return func() {
		cancel()
		group.Wait()
	}
}

func (p *Page) watch(ctx context.Context, session *devtools.Session) {
	patience := p.stuckAfter
	for {
		asking, cancel := context.WithTimeout(ctx, patience)
		err := session.Do(asking, proto.RuntimeEvaluate{Expression: "0"}, nil)
		cancel()
		// Commands also wait while the server is slow to send a document.
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && !p.traffic.navigating() {
			session.Start(proto.RuntimeTerminateExecution{})
			session.Start(proto.RuntimeEvaluate{Expression: "__picket.dropTimers()"})
			p.Note(noteStuck)
			patience = watchInterval
		} else if errors.Is(err, devtools.ErrGone) || !sleep(ctx, watchInterval) {
			return
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
