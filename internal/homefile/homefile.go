// Package homefile writes the files that several Picket processes share, so
// that a crash or a concurrent writer never leaves one half written.
package homefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Modes for files and folders that only their owner may open.
const (
	Private       fs.FileMode = 0o600
	PrivateFolder fs.FileMode = 0o700
)

// Write replaces the file at path, creating its folder if need be. Readers see
// the old content or the new, and the new is on disk when Write returns. It also
// removes the drafts that killed writers have left in that folder.
func Write(path string, content []byte, mode fs.FileMode) error {
	path = linkTarget(path)
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, PrivateFolder); err != nil {
		return err
	}
	removeAbandonedDrafts(folder)
	name := filepath.Join(folder, "."+filepath.Base(path)+draftInfix+rand.Text())
	defer os.Remove(name)
	if err := writeDraft(name, content, mode); err != nil {
		return err
	}
	if err := os.Rename(name, path); err != nil {
		return err
	}
	return syncFolder(folder)
}

// linkTarget follows symbolic links, even to a file that is yet to be made. A
// rename would replace the link, and leave the shared file as it was.
func linkTarget(path string) string {
	const mostLinks = 40 // as the kernel allows; it ends a loop
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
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
