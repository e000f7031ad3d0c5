package halt_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"picket/internal/halt"
)

func TestAStopHoldsUntilResume(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	if err := errors.Join(halt.New(home).Resume(), halt.New(home).Check(), halt.New(home).Stop()); err != nil {
		t.Fatal(err)
	}
	restarted := halt.New(home)
	ctx, cancel := restarted.Watch(t.Context())
	defer cancel()
	if !errors.Is(restarted.Check(), halt.ErrStopped) || !errors.Is(context.Cause(ctx), halt.ErrStopped) {
		t.Errorf("Check = %v, cause = %v", restarted.Check(), context.Cause(ctx))
	}
	if err := errors.Join(halt.New(home).Resume(), restarted.Check()); err != nil {
		t.Error(err)
	}
}

func TestEvenTheShortestStopCancelsAndChangesTheEpoch(t *testing.T) {
	home := t.TempDir()
	server, person := halt.New(home), halt.New(home)
	for range 3 {
		epoch := server.Epoch()
		ctx, cancel := server.Watch(t.Context())
		if err := errors.Join(ctx.Err(), person.Stop(), person.Resume()); err != nil {
			t.Fatal(err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(20 * time.Second):
		}
		if !errors.Is(context.Cause(ctx), halt.ErrStopped) || server.Epoch() == epoch {
			t.Errorf("cause = %v, epoch %d then %d", context.Cause(ctx), epoch, server.Epoch())
		}
		cancel()
	}
}

func TestAnUnreadableSwitchCountsAsOn(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := halt.New(notAFolder).Check(); !errors.Is(err, halt.ErrStopped) {
		t.Errorf("Check = %v", err)
	}
}
