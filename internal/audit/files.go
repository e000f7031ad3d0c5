package audit

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"picket/internal/homefile"
)

// files are a trail's open files. Their methods need the folder's lock.
type files struct {
	key         key
	head, trail *os.File
	opened      fs.FileInfo
}

func openFiles(f folder) (*files, error) {
	if f.unused() {
		if err := f.begin(); err != nil {
			return nil, err
		}
	}
	secret, err := f.readKey()
	if err != nil {
		return nil, f.damaged(err)
	}
	headFile, err := os.OpenFile(f.headPath(), os.O_RDWR, 0)
	if err != nil {
		return nil, f.damaged(err)
	}
	trail, err := os.OpenFile(f.trailPath(), os.O_RDWR|os.O_CREATE, homefile.Private)
	if err != nil {
		return nil, errors.Join(err, headFile.Close())
	}
	opened, err := trail.Stat()
	if err != nil {
		return nil, errors.Join(err, headFile.Close(), trail.Close())
	}
	return &files{key: secret, head: headFile, trail: trail, opened: opened}, nil
}

// sizeIfCurrent returns the trail file's size, unless it has been rotated or replaced.
func (f *files) sizeIfCurrent(in folder) (size int64, current bool) {
	if f == nil {
		return 0, false
	}
	info, err := os.Stat(in.trailPath())
	if err != nil || !os.SameFile(info, f.opened) {
		return 0, false
	}
	return info.Size(), true
}

func (f *files) readHead() (head, error) { return readHead(f.head, f.key) }

func (f *files) writeHead(h head) error {
	line, err := h.encode(f.key)
	if err == nil {
		_, err = f.head.WriteAt(line, 0)
	}
	return err
}

// append writes a record after the end, and returns the new end.
func (f *files) append(end head, record Record) (head, error) {
	record.Version, record.Sequence, record.Previous = formatVersion, end.Last+1, end.LastSeal
	record.Time, record.Process = time.Now().UTC().Truncate(time.Microsecond), os.Getpid()
	line, seal, err := f.key.seal(record)
	if err != nil {
		return end, err
	}
	if _, err := f.trail.WriteAt(line, end.Size); err != nil {
		return end, err
	}
	end = end.after(record, seal, line)
	return end, f.writeHead(end)
}

// markFlushed notes in the head that the records up to the given one are on disk.
func (f *files) markFlushed(sequence int64) error {
	end, err := f.readHead()
	if err != nil || end.Unflushed == 0 {
		return nil //nolint:nilerr // The next record reports a damaged head.
	}
	end.Unflushed = min(end.Unflushed, max(end.Last-sequence, 0))
	return f.writeHead(end)
}

func (f *files) close() error {
	return errors.Join(f.trail.Sync(), f.head.Sync(), f.trail.Close(), f.head.Close())
}
