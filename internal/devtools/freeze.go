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
	t.pauses = map[*Session]chan struct{}{}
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
func (t *Tab) Thaw(ctx context.Context) error {
	t.mu.Lock()
	var calls []*Call
	for _, session := range t.sessions {
		calls = append(calls, session.Start(proto.DebuggerDisable{}))
	}
	t.mu.Unlock()
	return t.waitForLiving(ctx, calls)
}
