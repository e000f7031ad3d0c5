package record

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"picket/internal/homefile"
)

const (
	// header is followed by the record's key, and then by the entries.
	header  = "picket record 1\n"
	keySize = 16
	// maxBytes is about 30,000 links. A full record is cut to half of it.
	maxBytes = 256 << 10
	// abandonedAfter is when the file of a client that has long ended is removed.
	abandonedAfter = 30 * 24 * time.Hour
)

// Store is the records of one home folder.
type Store struct {
	folder string
	// known names the records that this process has opened, so that it notices the loss of one.
	known sync.Map
}

// Open returns the store of a home folder. It touches nothing until it is used.
func Open(home string) *Store { return &Store{folder: filepath.Join(home, "records")} }

func (s *Store) path(name string) string { return filepath.Join(s.folder, name) }

// Exists reports whether there is a record of that name.
func (s *Store) Exists(name string) bool {
	_, err := os.Stat(s.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// Update gives use the named record, and stores what it changes, even if it fails.
// A record that is damaged or lost starts again as if it had read an unknown source.
// One that was not used for idleLimit, unless that is zero, starts again empty.
func (s *Store) Update(name string, idleLimit time.Duration, use func(*Record) error) error {
	unlock, err := homefile.Lock(s.path("lock"))
	if err != nil {
		return err
	}
	defer unlock()
	r, size, err := s.read(name, idleLimit)
	if err != nil {
		return fmt.Errorf("the caller's record cannot be read: %w", err)
	}
	outcome := use(r)
	if err := s.write(name, r, size); err != nil {
		return fmt.Errorf("the caller's record cannot be written: %w", err)
	}
	if idleLimit > 0 {
		_ = os.Chtimes(s.path(name), time.Time{}, time.Now()) // The file was just read or written.
	}
	s.known.Store(name, true)
	return outcome
}

func newRecord(sources ...string) *Record {
	r := &Record{key: []byte(rand.Text()[:keySize]), stored: -1}
	for _, source := range sources {
		r.AddSource(source)
	}
	return r
}

func (s *Store) read(name string, idleLimit time.Duration) (r *Record, size int, err error) {
	info, err := os.Stat(s.path(name))
	_, known := s.known.Load(name)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && known:
		return newRecord(UnknownSource), 0, nil
	case missing:
		s.removeAbandoned()
		return newRecord(), 0, nil
	case err != nil:
		return nil, 0, err
	case idleLimit > 0 && time.Since(info.ModTime()) > idleLimit:
		return newRecord(), 0, nil
	case info.Size() > 2*maxBytes:
		return newRecord(UnknownSource), 0, nil
	}
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return nil, 0, err
	}
	if r = decode(data); r == nil {
		return newRecord(UnknownSource), 0, nil
	}
	return r, len(data), nil
}

// write appends where it can. It does not wait for the disk: a power cut ends the client too.
func (s *Store) write(name string, r *Record, size int) error {
	added := encode(r.entries[max(r.stored, 0):])
	if full := size+len(added) > maxBytes; full || r.stored < 0 {
		if full {
			r.trim()
		}
		draft := s.path("draft")
		if err := os.WriteFile(draft, slices.Concat([]byte(header), r.key, encode(r.entries)), homefile.Private); err != nil {
			return err
		}
		return os.Rename(draft, s.path(name))
	}
	if len(added) == 0 {
		return nil
	}
	file, err := os.OpenFile(s.path(name), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(added)
	return errors.Join(err, file.Close())
}

// trim drops the oldest links of a full record, and only then the oldest requests: to lose
// either can only bring a question. If the rest alone fills it, it keeps only that an
// unknown source was read, which frees the least.
func (r *Record) trim() {
	excess := len(encode(r.entries)) - maxBytes/2
	for _, kind := range []Kind{Shown, Requested} {
		r.entries = slices.DeleteFunc(r.entries, func(e Entry) bool {
			if excess <= 0 || e.Kind != kind {
				return false
			}
			excess -= entryOverhead + len(e.Label) + len(e.digests)
			return true
		})
	}
	if excess > 0 {
		*r = *newRecord(UnknownSource)
	}
}

func (s *Store) removeAbandoned() {
	files, _ := os.ReadDir(s.folder) // What stays only takes room.
	for _, file := range files {
		if info, err := file.Info(); err == nil && file.Name() != "lock" && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(s.path(file.Name()))
		}
	}
}

// An entry is stored as its kind, time, label length and digests' length, then
// the label, the digests, and a checksum of all that.
const (
	entryHead     = 1 + 8 + 2 + 4
	entryOverhead = entryHead + 4
	maxLabel      = 300
)

func encode(entries []Entry) (data []byte) {
	order := binary.LittleEndian
	for _, e := range entries {
		start, label := len(data), e.Label[:min(len(e.Label), maxLabel)]
		data = order.AppendUint64(append(data, byte(e.Kind)), uint64(e.Time))
		data = order.AppendUint32(order.AppendUint16(data, uint16(len(label))), uint32(len(e.digests)))
		data = append(append(data, label...), e.digests...)
		data = order.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
	}
	return data
}

// decode returns nil for a file that is damaged, or from a later release.
func decode(data []byte) *Record {
	order := binary.LittleEndian
	data, isRecord := bytes.CutPrefix(data, []byte(header))
	if !isRecord || len(data) < keySize {
		return nil
	}
	r := &Record{key: data[:keySize]}
	for data = data[keySize:]; len(data) > 0; r.stored++ {
		if len(data) < entryOverhead {
			return nil
		}
		labelEnd := entryHead + int(order.Uint16(data[9:]))
		end := labelEnd + int(order.Uint32(data[11:]))
		if len(data) < end+4 || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
			return nil
		}
		r.entries = append(r.entries, Entry{
			Kind: Kind(data[0]), Time: time.Duration(order.Uint64(data[1:])),
			Label: string(data[entryHead:labelEnd]), digests: data[labelEnd:end],
		})
		data = data[end+4:]
	}
	return r
}
