package settle

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// clock keeps all of a tab's frames and workers, and the documents that it loads
// later, equally far ahead of the real time.
type clock struct {
	tab     *devtools.Tab
	skipped atomic.Int64 // ms
	// starters are the replies that name, for each session, the script that sets a new document's clock.
	starters map[*devtools.Session]*devtools.Call
}

func newClock(tab *devtools.Tab) *clock {
	c := &clock{tab: tab, starters: map[*devtools.Session]*devtools.Call{}}
	tab.OnAttach(func(session *devtools.Session, isWorker bool) {
		if isWorker {
			session.Start(proto.RuntimeEvaluate{Expression: probeScript("clock") + c.script()})
		} else {
			session.Start(proto.PageAddScriptToEvaluateOnNewDocument{Source: c.script()})
		}
	})
	return c
}

// ahead is how much time has been skipped.
func (c *clock) ahead() time.Duration { return time.Duration(c.skipped.Load()) * time.Millisecond }

func (c *clock) script() string { return fmt.Sprintf("%s.skipTo(%d)", probeName, c.skipped.Load()) }

// skipTo moves the clock forward. It waits for frames that must agree with those of other
// processes, but not for a worker, which may be busy.
func (c *clock) skipTo(ctx context.Context, ahead time.Duration) {
	if ahead <= c.ahead() {
		return
	}
	c.skipped.Store(ahead.Milliseconds())
	for _, worker := range c.tab.Workers() {
		worker.Start(proto.RuntimeEvaluate{Expression: c.script()})
	}
	outdated := maps.Clone(c.starters)
	clear(c.starters)
	for _, frame := range c.tab.Frames() {
		if c.starters[frame.Session] == nil {
			c.starters[frame.Session] = frame.Session.Start(proto.PageAddScriptToEvaluateOnNewDocument{Source: c.script(), RunImmediately: true})
		}
	}
	for session, starter := range c.starters {
		var old proto.PageAddScriptToEvaluateOnNewDocumentResult
		if (len(c.starters) == 1 || starter.Wait(ctx, nil) == nil) && outdated[session] != nil && outdated[session].Wait(ctx, &old) == nil {
			session.Start(proto.PageRemoveScriptToEvaluateOnNewDocument(old))
		}
	}
}
