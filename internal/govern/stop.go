package govern

import (
	"context"
	"errors"
	"fmt"
	"time"

	"picket/internal/audit"
	"picket/internal/proctree"
)

// stopGrace lets a running Picket notice the stop, and give it as the reason why its children ended.
const stopGrace = 200 * time.Millisecond

// ErrStopNotRecorded is the one failure of Stop after which everything is stopped all the same.
var ErrStopNotRecorded = errors.New("the stop holds, but is not recorded")

// Stop turns the kill switch on. Unlike any other decision, it does not wait for its record.
func (g *Gate) Stop(ctx context.Context) error {
	if err := g.Halt.Stop(); err != nil {
		return err
	}
	proctree.KillAll(stopGrace)
	if err := g.Trail.Record(ctx, audit.Entry{Tool: "stop", Decision: "stopped"}); err != nil {
		return fmt.Errorf("%w: %w", ErrStopNotRecorded, errors.Unwrap(err))
	}
	return nil
}

// Resume turns the kill switch off.
func (g *Gate) Resume(ctx context.Context) error {
	if err := g.Trail.Record(ctx, audit.Entry{Tool: "resume", Decision: "resumed"}); err != nil {
		return err
	}
	return g.Halt.Resume()
}
