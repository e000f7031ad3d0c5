package homefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy is wrapped by the error of a lock that was not released in time.
var ErrBusy = errors.New("another Picket holds it: if one is suspended, as by Ctrl-Z, resume or end it")

const (
	// lockTimeout leaves time for several holders in turn to derive a key from a passphrase.
	lockTimeout = 15 * time.Second
	retryDelay  = time.Millisecond
)

// Lock is LockWithin with a timeout that suits any file that is seldom changed.
// Taking the lock NAME.lock removes any draft of NAME that a killed writer has left.
func Lock(path string) (unlock func(), err error) {
	unlock, err = LockWithin(path, lockTimeout)
	if guarded, found := strings.CutSuffix(path, ".lock"); found && err == nil {
		removeDraftsOf(guarded)
	}
	return unlock, err
}

// LockWithin waits until this call alone, among all goroutines and processes,
// holds the lock file at path. The system releases the lock of a process that dies.
func LockWithin(path string, timeout time.Duration) (unlock func(), err error) {
	lock := flock.New(path)
	held, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), PrivateFolder)
	}
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		_, err = lock.TryLockContext(ctx, retryDelay)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("gave up on the lock %s after %v, because %w", path, timeout, ErrBusy)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}
