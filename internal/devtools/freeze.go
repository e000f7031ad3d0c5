package devtools

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"
)

const maxPauseRetries = 5

// Freeze stops every script, timer and parser in the tab until Thaw, by pausing
// the debugger. Evaluation, scrolling and screenshots go on working.
func (t *Tab) Freeze(ctx context.Context) error {
	t.mu.Lock()
	t.pauses, t.frozen = map[*Session]chan struct{}{}, true
	t.mu.Unlock()
	frozen, retries := map[*Session]bool{}, 0
	// A frame that still runs can add another, so look again after each.
	for frame := t.firstOutside(frozen); frame != nil; frame = t.firstOutside(frozen) {
		err := t.pause(ctx, frame)
		if !t.matters(frame.Session, err) {
			frozen[frame.Session] = true
			continue
		}
		// The browser refuses while a frame is between two documents.
		if _, refused := errors.AsType[*Error](err); !refused || retries == maxPauseRetries {
			return err
		}
		retries++
		t.mu.Lock()
		frame.state.isolated = 0
		t.mu.Unlock()
	}
	return nil
}

func (t *Tab) firstOutside(sessions map[*Session]bool) *Frame {
	for _, frame := range t.Frames() {
		if !sessions[frame.Session] {
			return frame
		}
	}
	return nil
}

func (t *Tab) pause(ctx context.Context, frame *Frame) error {
	paused := make(chan struct{})
	t.mu.Lock()
	t.pauses[frame.Session] = paused
	t.mu.Unlock()

	enabled := frame.Session.Start(proto.DebuggerEnable{})
	frame.Session.Start(proto.DebuggerSetSkipAllPauses{Skip: false})
	world, err := frame.World(ctx)
	if err != nil {
		return err
	}
	statement := frame.Session.Start(proto.RuntimeEvaluate{Expression: "debugger", ContextID: world})
	err = enabled.Wait(ctx, nil)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Message == "Script execution is prohibited" {
		return nil // a sandboxed document, in which nothing runs
	}
	if err != nil {
		return err
	}
	select {
	case <-paused:
		return nil
	case <-statement.done:
		// It ran through: its process is already paused for another frame.
		return statement.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *Tab) notePause(session *Session) {
	if paused := t.pauses[session]; paused != nil {
		close(paused)
		delete(t.pauses, session)
	}
}

// Thaw lets a frozen tab run again.
func (t *Tab) Thaw(ctx context.Context) error { return t.thaw(ctx, proto.DebuggerDisable{}) }

// ThawBriefly is Thaw for a tab that is about to be frozen again. The debugger stays
// on, since starting it takes a hash of every script.
func (t *Tab) ThawBriefly(ctx context.Context) error {
	return t.thaw(ctx, proto.DebuggerSetSkipAllPauses{Skip: true}, proto.DebuggerResume{})
}

// thaw waits for the first request only. A session that was not paused refuses the others.
func (t *Tab) thaw(ctx context.Context, first proto.Request, others ...proto.Request) error {
	t.mu.Lock()
	t.frozen = false
	var calls []*Call
	for _, session := range t.sessions {
		calls = append(calls, session.Start(first))
		for _, request := range others {
			session.Start(request)
		}
	}
	t.mu.Unlock()
	return t.waitForLiving(ctx, calls)
}
