package homefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A draft is the new content of a file, in the moment before it takes that file's name.
const (
	draftInfix = ".draft-"
	// maxDraftAge is longer than a writer needs. One that is slower still fails, and loses nothing.
	maxDraftAge = time.Minute
)

// writeDraft names the draft only once it is on disk, where the system can, so
// that a writer which is killed while it waits for the disk leaves nothing.
func writeDraft(name string, content []byte, mode fs.FileMode) error {
	fill := func(file *os.File) error {
		_, err := file.Write(content)
		return errors.Join(err, file.Chmod(mode), file.Sync())
	}
	if writeUnnamed(name, fill) == nil {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, Private)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func removeAbandonedDrafts(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || !strings.Contains(entry.Name(), draftInfix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxDraftAge {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// removeDraftsOf is for the holder of a file's lock, who knows that nobody else is writing it.
func removeDraftsOf(path string) {
	folder, file := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+file+draftInfix) {
			_ = os.Remove(folder + entry.Name())
		}
	}
}
