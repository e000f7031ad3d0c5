// Package audit keeps the trail of Picket's decisions: a chain of sealed JSON
// lines that several processes append to, and a sealed head that marks its ends.
package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"picket/internal/caller"
	"picket/internal/homefile"
)

const (
	// flushDelay is how long a record may wait to reach the disk. Once written it
	// outlives its process, so only a power cut can lose it.
	flushDelay = 250 * time.Millisecond
	// lockTimeout is far longer than a record takes, so only a suspended writer uses it up.
	lockTimeout = 4 * time.Second
)

// Trail appends to the audit trail of one home folder.
type Trail struct {
	folder      folder
	limits      limits
	lockTimeout time.Duration

	mu    sync.Mutex
	files *files
	// written is the sequence number of this process's last record.
	written  int64
	pending  *time.Timer
	flushErr error
	// busyErr is the last failure to get the lock, and busyAt its time.
	busyErr error
	busyAt  time.Time
}

// Open returns the trail of a home folder. Its files are opened, or begun, by
// the first Record.
func Open(home string) *Trail {
	return &Trail{folder: folderOf(home), limits: limits{fileSize: 8 << 20, archives: 32}, lockTimeout: lockTimeout}
}

// Record appends an entry for the caller named in ctx. Call it before the
// decision takes effect, and deny if it fails.
func (t *Trail) Record(ctx context.Context, entry Entry) error {
	queued := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.flushErr
	if t.flushErr = nil; t.busyAt.After(queued) {
		err = t.busyErr // Calls in a queue share one timeout.
	}
	if err == nil {
		err = t.append(caller.From(ctx), entry)
	}
	if err != nil {
		return fmt.Errorf("refused, because the audit trail cannot be written: %w", explainReadOnly(err))
	}
	if t.pending == nil {
		t.pending = time.AfterFunc(flushDelay, t.flushLater)
	}
	return nil
}

func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func explainReadOnly(err error) error {
	if isReadOnly(err) {
		return fmt.Errorf("%w; make the home folder writable, or name another with PICKET_HOME", err)
	}
	return err
}

func (t *Trail) append(who string, entry Entry) error {
	unlock, err := homefile.LockWithin(t.folder.lockPath(), t.lockTimeout)
	if errors.Is(err, homefile.ErrBusy) {
		t.busyErr, t.busyAt = err, time.Now()
	}
	if err != nil {
		return err
	}
	defer unlock()
	end, err := t.findEnd()
	if err != nil {
		return err
	}
	secret := t.files.key
	record := Record{Caller: secret.name(who), Entry: secret.redact(entry)}
	if entry.Input != nil {
		record.Digest = secret.inputDigest(entry.Input)
	}
	if end, err = t.files.append(end, record); err == nil {
		t.written = end.Last
	}
	return err
}

// findEnd readies the files for one more record, whatever other processes have
// done to them since the last, and returns the head.
func (t *Trail) findEnd() (head, error) {
	size, current := t.files.sizeIfCurrent(t.folder)
	if !current {
		var err error
		if size, err = t.reopen(); err != nil {
			return head{}, err
		}
	}
	end, err := t.files.readHead()
	if err != nil {
		return end, t.folder.damaged(err)
	}
	switch {
	case !current && t.files.lostPower(end, size):
		end, err = t.files.recordLoss(end, size)
	case size != end.Size:
		end, err = t.files.recover(end, size)
	}
	if err == nil && end.Size >= t.limits.fileSize {
		return t.rotate(end)
	}
	return end, err
}

func (t *Trail) reopen() (size int64, err error) {
	if err := t.closeFiles(); err != nil {
		return 0, err
	}
	if t.files, err = openFiles(t.folder); err != nil {
		return 0, err
	}
	return t.files.opened.Size(), nil
}

// flush puts the records on disk, and then says so in the head. It waits for the
// disk without the mutex, so that no record does.
func (t *Trail) flush() error {
	t.mu.Lock()
	files, written := t.files, t.written
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
	t.mu.Unlock()
	if files == nil {
		return nil
	}
	err := files.trail.Sync()
	if err == nil {
		// Without the lock the head is left as it is, for the next flush to bring up to date.
		if unlock, lockErr := homefile.LockWithin(t.folder.lockPath(), flushDelay); lockErr == nil {
			err = files.markFlushed(written)
			unlock()
		}
		err = errors.Join(err, files.head.Sync())
	}
	if errors.Is(err, os.ErrClosed) {
		return nil // Closing them flushed the files.
	}
	return err
}

func (t *Trail) flushLater() {
	if err := t.flush(); err != nil {
		t.mu.Lock()
		t.flushErr = err
		t.mu.Unlock()
	}
}

// Close flushes the trail to disk. A later Record opens it again.
func (t *Trail) Close() error {
	err := t.flush()
	t.mu.Lock()
	defer t.mu.Unlock()
	return errors.Join(err, t.closeFiles())
}

func (t *Trail) closeFiles() error {
	files := t.files
	if t.files = nil; files == nil {
		return nil
	}
	return files.close()
}
