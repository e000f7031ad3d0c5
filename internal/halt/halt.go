// Package halt is the kill switch that all Picket processes on one home folder
// share. Its state is a file, so it outlasts them.
package halt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"picket/internal/homefile"
)

// ErrStopped is the refusal given while the switch is on.
var ErrStopped = errors.New("stopped by the kill switch: a person can run `picket resume`")

// Switch is one process's view of the kill switch.
type Switch struct {
	// marker exists while the switch is on. Resume renames it to previous, which
	// keeps its time, so that even the shortest stop is noticed.
	marker, previous string

	watchers watchers
}

// New returns the switch of a home folder. It touches nothing until it is used.
func New(home string) *Switch {
	return &Switch{marker: filepath.Join(home, "stopped"), previous: filepath.Join(home, "last-stop")}
}

// Check returns an error that wraps ErrStopped when the switch is on or cannot be read.
func (s *Switch) Check() error {
	_, err := os.Lstat(s.marker)
	switch {
	case err == nil:
		return ErrStopped
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return unreadableError{err}
	}
}

type unreadableError struct{ cause error }

func (e unreadableError) Error() string {
	return fmt.Sprintf("cannot read the kill switch, so it counts as on: %v", e.cause)
}

func (unreadableError) Unwrap() error { return ErrStopped }

// Epoch identifies the latest stop, and is zero before the first. Whatever was
// granted in another epoch has been through a stop since.
func (s *Switch) Epoch() int64 {
	for _, path := range []string{s.marker, s.previous} {
		if info, err := os.Lstat(path); err == nil {
			return info.ModTime().UnixNano()
		}
	}
	return 0
}

// Stop turns the switch on. The marker is empty, so that this works on a full disk.
func (s *Switch) Stop() error {
	if err := homefile.Write(s.marker, nil, homefile.Private); err != nil {
		return err
	}
	// The kernel's own stamp is too coarse to tell two quick stops apart.
	now := time.Now()
	return os.Chtimes(s.marker, now, now)
}

// Resume turns the switch off. It does nothing when the switch is off already.
func (s *Switch) Resume() error {
	if err := os.Rename(s.marker, s.previous); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Watch returns a context that a stop cancels, with ErrStopped as its cause.
// It is cancelled from the start when the switch is on.
func (s *Switch) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	remove := s.OnStop(func() { cancel(ErrStopped) })
	if err := s.Check(); err != nil {
		cancel(err)
	}
	return ctx, func() {
		remove()
		cancel(nil)
	}
}
