package audit

import (
	"bytes"
	"errors"
	"fmt"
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

// damaged explains a lost key or head. Making a new one would hide a cut tail.
func (f folder) damaged(cause error) error {
	return fmt.Errorf("%w; move %s aside to keep it as evidence and begin a new trail", cause, f)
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

// maxRecoveredBytes covers far more records than a crash can leave beyond the head.
const maxRecoveredBytes = 16 << 20

// recover brings the head up to a trail file of another size. A writer that was
// killed leaves whole records, which are adopted, or part of one, which is
// dropped. Anything else is evidence, and stays for Verify to find.
func (f *files) recover(end head, size int64) (head, error) {
	beyond := make([]byte, min(max(size-end.Size, 0), maxRecoveredBytes))
	if _, err := f.trail.ReadAt(beyond, end.Size); err != nil {
		return end, err
	}
	for line := range bytes.Lines(beyond) {
		if isTorn(line, end.Last+1) {
			size = end.Size
			if err := f.trail.Truncate(size); err != nil {
				return end, err
			}
			break
		}
		var record Record
		seal, err := f.key.open(line, &record)
		if err != nil || record.Previous != end.LastSeal {
			break
		}
		end.Last, end.LastSeal, end.Size = record.Sequence, seal, end.Size+int64(len(line))
	}
	size, err := f.endLine(size)
	if err != nil {
		return end, err
	}
	end.Size = size
	return end, f.writeHead(end)
}

// isTorn reports whether line is the unfinished start of the given record.
func isTorn(line []byte, sequence int64) bool {
	start := fmt.Appendf(nil, `{"v":%d,"seq":%d,`, formatVersion, sequence)
	return !bytes.HasSuffix(line, []byte("\n")) && (bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line))
}

// endLine keeps the next record off a line that was cut in the middle.
func (f *files) endLine(size int64) (int64, error) {
	if size == 0 {
		return 0, nil
	}
	last := make([]byte, 1)
	if _, err := f.trail.ReadAt(last, size-1); err != nil || last[0] == '\n' {
		return size, err
	}
	_, err := f.trail.WriteAt([]byte("\n"), size)
	return size + 1, err
}
