package settle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
	"picket/internal/pause"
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
		for pause.For(ctx, watchInterval) {
			for _, frame := range p.tab.Frames() {
				if !watched[frame.Session] {
					watched[frame.Session] = true
					group.Go(func() { p.watch(ctx, frame) })
				}
			}
		}
	})
	return func() {
		cancel()
		group.Wait()
	}
}

// watch follows the session of which frame is the top.
func (p *Page) watch(ctx context.Context, frame *devtools.Frame) {
	for timeout := p.stuckAfter; ; {
		asking, cancel := context.WithTimeout(ctx, timeout)
		err := frame.Session.Do(asking, proto.RuntimeEvaluate{Expression: "0"}, nil)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			p.unstick(frame)
			timeout = watchInterval
		} else if errors.Is(err, devtools.ErrGone) || !pause.For(ctx, watchInterval) {
			return
		}
	}
}

// unstick deals with the two things that hold up a session's commands: a script
// that runs, and a server that does not send the next document.
func (p *Page) unstick(frame *devtools.Frame) {
	if !p.traffic.navigating(frame.ID) {
		frame.Session.Start(proto.RuntimeTerminateExecution{})
		frame.Session.Start(proto.RuntimeEvaluate{Expression: probeName + ".dropTimers()"})
		p.Note(noteStuck)
	} else if frame.Parent != nil || p.Expired() {
		p.StopLoading()
	}
}

// StopLoading leaves the page as far as it has come, unless a style sheet that may hide some of it is on its way.
func (p *Page) StopLoading() {
	if !p.traffic.snapshot().unstyled {
		p.tab.Session().Start(proto.PageStopLoading{})
		p.traffic.noteStopped()
		p.Note(noteLoading)
	}
}
