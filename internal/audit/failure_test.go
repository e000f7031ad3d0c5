package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"picket/internal/homefile"
)

// withUnflushedRecords returns a home with two flushed records and two more, and the trail's lines.
func withUnflushedRecords(t *testing.T) (home string, lines [][]byte) {
	t.Helper()
	home = t.TempDir()
	record(t, Open(home), 2)
	trail := Open(home)
	for range 2 {
		must(t, trail.append("", Entry{Tool: "t"}))
	}
	must(t, trail.closeFiles())
	content, err := os.ReadFile(folderOf(home).trailPath())
	must(t, err)
	return home, slices.Collect(bytes.Lines(content))
}

func TestAPowerCutIsNotTampering(t *testing.T) {
	for name, c := range map[string]struct {
		kept int
		rest func(line []byte) []byte
	}{
		"two records": {2, func([]byte) []byte { return nil }},
		"half of one": {3, func(line []byte) []byte { return line[:40] }},
		"zeros":       {3, func(line []byte) []byte { return make([]byte, len(line)) }},
	} {
		home, lines := withUnflushedRecords(t)
		must(t, os.WriteFile(folderOf(home).trailPath(), append(bytes.Join(lines[:c.kept], nil), c.rest(lines[c.kept])...), 0o600))
		for range 2 {
			if report := intact(t, home); report.Lost != int64(len(lines)-c.kept) {
				t.Errorf("%s: %+v", name, report)
			}
			record(t, Open(home), 1)
		}
	}
}

func TestAPowerCutExcusesNoFlushedRecord(t *testing.T) {
	home, lines := withUnflushedRecords(t)
	must(t, os.WriteFile(folderOf(home).trailPath(), lines[0], 0o600))
	for range 2 {
		if report, err := Verify(home); err != nil || !strings.Contains(fmt.Sprint(report.Faults), "records 2 to 4 are missing") {
			t.Errorf("Verify = %+v, %v", report, err)
		}
		record(t, Open(home), 1)
	}
}

func TestAReadOnlyFolderIsNotTampering(t *testing.T) {
	for _, cause := range []error{syscall.EROFS, fs.ErrPermission} {
		err := explainReadOnly(folder("audit").damaged(&fs.PathError{Op: "open", Path: "head", Err: cause}))
		if strings.Contains(err.Error(), "evidence") || !strings.Contains(err.Error(), "writable") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestASuspendedWriterHangsNobody(t *testing.T) {
	home := t.TempDir()
	trail := Open(home)
	record(t, trail, 1)
	unlock, err := homefile.Lock(trail.folder.lockPath())
	must(t, err)
	trail.lockTimeout = 10 * time.Millisecond
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := trail.Record(t.Context(), Entry{}); !errors.Is(err, homefile.ErrBusy) {
				t.Errorf("Record = %v", err)
			}
		})
	}
	writers.Wait()
	if records, err := Tail(home, 5); err != nil || len(records) != 1 {
		t.Errorf("Tail = %v, %v", records, err)
	}
	unlock()
	record(t, trail, 1)
}
