package canon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"picket/internal/homefile"
)

// LockFile is a Lock on disk.
type LockFile struct {
	Path string
	// Mutex is the file on which writers queue. It stands apart so that a
	// repository holds the lock file alone.
	Mutex string
}

// Read returns the lock. A missing file is an empty one; a damaged file is an error.
func (f LockFile) Read() (*Lock, error) {
	data, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Lock{}, nil
	}
	if err != nil {
		return nil, err
	}
	lock, err := parseLock(data)
	if err != nil {
		return nil, fmt.Errorf("the lock file %s cannot be used: %w", f.Path, err)
	}
	return lock, nil
}

// Update applies change and writes the result, unless change fails.
func (f LockFile) Update(change func(*Lock) error) error {
	unlock, err := homefile.Lock(f.Mutex)
	if err != nil {
		return err
	}
	defer unlock()
	lock, err := f.Read()
	if err != nil {
		return err
	}
	if err := change(lock); err != nil {
		return err
	}
	data, err := lock.encode()
	if err != nil {
		return err
	}
	return homefile.Write(f.Path, data, 0o644)
}
