package audit

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"picket/internal/homefile"
)

// snapshot is a trail as it stood at one moment. Its files are open, so it can
// be read at leisure while other processes append and rotate.
type snapshot struct {
	key     key
	head    head
	headErr error
	parts   []part
}

// part is one trail file, and its size when the snapshot was taken.
type part struct {
	file *os.File
	size int64
}

// takeExactSnapshot keeps writers out meanwhile, so that the head and the files agree.
func takeExactSnapshot(f folder) (*snapshot, error) {
	unlock, err := homefile.LockWithin(f.lockPath(), lockTimeout)
	switch {
	case err == nil:
		defer unlock()
	case !isReadOnly(err):
		return nil, err
	}
	return takeSnapshot(f)
}

func takeSnapshot(f folder) (*snapshot, error) {
	archives, err := f.archives()
	if err != nil {
		return nil, err
	}
	s := &snapshot{}
	if f.unused() && len(archives) == 0 {
		return s, nil
	}
	if s.key, err = f.readKey(); err != nil {
		return nil, f.damaged(err)
	}
	// A missing head is reported as an unreadable one.
	content, readErr := os.ReadFile(f.headPath())
	if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		return nil, readErr
	}
	s.head, s.headErr = readHead(bytes.NewReader(content), s.key)
	for _, old := range archives {
		if old.last >= s.head.First {
			err = errors.Join(err, s.add(old.path))
		}
	}
	if err = errors.Join(err, s.add(f.trailPath())); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) add(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	s.parts = append(s.parts, part{file, size})
	return err
}

func (s *snapshot) close() {
	for _, p := range s.parts {
		p.file.Close()
	}
}

// eachLine passes the file's lines, with their line ends, and their numbers.
func (p part) eachLine(visit func(number int, line []byte)) error {
	reader := bufio.NewReader(io.NewSectionReader(p.file, 0, p.size))
	for number := 1; ; number++ {
		line, err := reader.ReadBytes('\n')
		if len(line) > 0 {
			visit(number, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
