// Package homefile writes the files that several Picket processes share, so
// that a crash or a concurrent writer never leaves one half written.
package homefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Modes for files and folders that only their owner may open.
const (
	Private       fs.FileMode = 0o600
	PrivateFolder fs.FileMode = 0o700
)

// Lock waits until this call alone, among all goroutines and processes, holds
// the lock file at path. The system releases the lock of a process that dies.
func Lock(path string) (unlock func(), err error) {
	lock := flock.New(path)
	err = lock.Lock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), PrivateFolder); err == nil {
			err = lock.Lock()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}

// Write replaces the file at path, creating its folder if need be. Readers see
// the old content or the new, and the new is on disk when Write returns.
func Write(path string, content []byte, mode fs.FileMode) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, PrivateFolder); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, "."+filepath.Base(path)+".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return syncFolder(folder)
}

// Update replaces the file at path with what change makes of it, holding the
// lock path+".lock" throughout. A missing file is passed as nil, and an empty
// one as an empty slice. When change returns nil or fails, nothing is written.
func Update(path string, mode fs.FileMode, change func(old []byte) ([]byte, error)) error {
	unlock, err := Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content, err := change(old)
	if err != nil || content == nil {
		return err
	}
	return Write(path, content, mode)
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot flush a folder.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
