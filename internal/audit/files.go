package audit

import (
	"errors"
	"io/fs"
	"os"

	"picket/internal/homefile"
)

// files are a trail's open files. Only sync may be called without the folder's lock.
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

func (f *files) append(end head, record Record) error {
	line, seal, err := f.key.seal(record)
	if err != nil {
		return err
	}
	if _, err := f.trail.WriteAt(line, end.Size); err != nil {
		return err
	}
	end.Last, end.LastSeal, end.Size = record.Sequence, seal, end.Size+int64(len(line))
	return f.writeHead(end)
}

func (f *files) sync() error {
	return errors.Join(f.trail.Sync(), f.head.Sync())
}
