// Package audit keeps the trail of Picket's decisions: a chain of sealed JSON
// lines that several processes append to, and a sealed head that marks its ends.
package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"picket/internal/caller"
	"picket/internal/homefile"
)

// syncDelay is how long a record may wait to reach the disk. Once written it
// outlives its process, so only a power cut can lose it.
const syncDelay = 250 * time.Millisecond

// Trail appends to the audit trail of one home folder.
type Trail struct {
	folder folder
	limits limits

	mu      sync.Mutex
	files   *files
	pending *time.Timer
	syncErr error
}

// Open returns the trail of a home folder. Its files are opened, or begun, by
// the first Record.
func Open(home string) *Trail {
	return &Trail{folder: folderOf(home), limits: limits{fileSize: 8 << 20, archives: 32}}
}

// Record appends an entry for the caller named in ctx. Call it before the
// decision takes effect, and deny if it fails.
func (t *Trail) Record(ctx context.Context, entry Entry) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.syncErr
	if t.syncErr = nil; err == nil {
		err = t.append(caller.From(ctx), entry)
	}
	if err != nil {
		return fmt.Errorf("refused, because the audit trail cannot be written: %w", err)
	}
	if t.pending == nil {
		t.pending = time.AfterFunc(syncDelay, t.sync)
	}
	return nil
}

func (t *Trail) append(who string, entry Entry) error {
	unlock, err := homefile.Lock(t.folder.lockPath())
	if err != nil {
		return err
	}
	defer unlock()
	end, err := t.findEnd()
	if err != nil {
		return err
	}
	secret := t.files.key
	record := Record{
		Version:  formatVersion,
		Sequence: end.Last + 1,
		Time:     time.Now().UTC().Truncate(time.Microsecond),
		Process:  os.Getpid(),
		Caller:   secret.name(who),
		Entry: Entry{
			Tool:     secret.name(entry.Tool),
			Decision: secret.name(entry.Decision),
			Rule:     secret.name(entry.Rule),
			Subject:  secret.name(entry.Subject),
		},
		Previous: end.LastSeal,
	}
	if entry.Input != nil {
		record.Digest = secret.inputDigest(entry.Input)
	}
	return t.files.append(end, record)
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
	if size != end.Size {
		if end, err = t.files.recover(end, size); err != nil {
			return end, err
		}
	}
	if end.Size >= t.limits.fileSize {
		return t.rotate(end)
	}
	return end, nil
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

// sync flushes without the mutex, so that no record waits for the disk.
func (t *Trail) sync() {
	t.mu.Lock()
	files := t.files
	t.pending = nil
	t.mu.Unlock()
	if files == nil {
		return
	}
	if err := files.sync(); err != nil && !errors.Is(err, os.ErrClosed) {
		t.mu.Lock()
		t.syncErr = err
		t.mu.Unlock()
	}
}

// Close flushes the trail to disk. A later Record opens it again.
func (t *Trail) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
	return t.closeFiles()
}

func (t *Trail) closeFiles() error {
	files := t.files
	if t.files = nil; files == nil {
		return nil
	}
	return errors.Join(files.sync(), files.trail.Close(), files.head.Close())
}
