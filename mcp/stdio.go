package mcp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"picket/internal/frame"
)

// stdioWorkers is above what the browser's pool and queue hold, so that slow
// reads never keep another tool waiting.
const stdioWorkers = 100

// endGrace is how long calls may go on once the input has ended. It lets a
// shell pipe frames in, and is short since the client may have died.
const endGrace = 3 * time.Second

// ServeStdio serves one client until in ends or ctx is done.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(s.core)
	stdio.SetErrorLogger(slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn))

	replies := &outlet{out: out, scrub: s.config.Scrub}
	calls := &dispatcher{core: s.core, replies: replies, slots: make(chan struct{}, stdioWorkers)}
	stdio.SetContextFunc(calls.open)
	defer calls.close()
	frames := &admittedFrames{frames: frame.NewReader(in), intake: &s.intake, calls: calls, replies: replies}
	err := stdio.Listen(ctx, frames, replies)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// admittedFrames reads the frames that the intake admits, and answers the others.
type admittedFrames struct {
	frames  *frame.Reader
	intake  *intake
	calls   *dispatcher
	replies io.Writer
	pending []byte
}

func (a *admittedFrames) Read(buffer []byte) (int, error) {
	for len(a.pending) == 0 {
		data, err := a.frames.Next()
		var refusal *frame.Error
		switch {
		case errors.Is(err, frame.ErrTooLarge):
			refusal = frame.Oversized()
		case err != nil:
			a.intake.awaitAnswers(endGrace) // mcp-go cancels them when the input ends
			return 0, err
		default:
			var envelope *frame.Envelope
			if envelope, refusal = a.intake.admit(data); refusal == nil && a.calls.take(*envelope) {
				continue
			}
		}
		if refusal == nil {
			a.pending = data
			a.pending = append(a.pending, '\n')
		} else if _, err := a.replies.Write(append(refusal.Reply(), '\n')); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, a.pending)
	a.pending = a.pending[n:]
	return n, nil
}
