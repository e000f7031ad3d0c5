package homefile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/homefile"
)

func TestConcurrentUpdatesAllCount(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "count")
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			grow := func(old []byte) ([]byte, error) { return append(old, '.'), nil }
			if err := homefile.Update(path, homefile.Private, grow); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	refusal := errors.New("no")
	err := homefile.Update(path, homefile.Private, func([]byte) ([]byte, error) { return []byte("lost"), refusal })
	if content, _ := os.ReadFile(path); len(content) != 20 || !errors.Is(err, refusal) {
		t.Errorf("content = %q, error = %v", content, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 2 {
		t.Errorf("want only the file and its lock, got %v", entries)
	}
}

func TestALockThatIsNeverReleasedTimesOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := homefile.Lock(path)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	if _, err := homefile.LockWithin(path, time.Millisecond); !errors.Is(err, homefile.ErrBusy) || !strings.Contains(err.Error(), path) {
		t.Errorf("error = %v", err)
	}
}

func TestDraftsOfKilledWritersAreRemoved(t *testing.T) {
	folder := t.TempDir()
	drafts := map[string]time.Duration{".vault.draft-1": 0, ".key.draft-2": time.Hour, ".key.draft-3": 0}
	for name, age := range drafts {
		path, written := filepath.Join(folder, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	if err := homefile.Update(filepath.Join(folder, "vault"), homefile.Private, func([]byte) ([]byte, error) { return []byte("new"), nil }); err != nil {
		t.Fatal(err)
	}
	// The fresh draft of another file may belong to a live writer.
	if left, _ := filepath.Glob(filepath.Join(folder, ".*")); len(left) != 1 || filepath.Base(left[0]) != ".key.draft-3" {
		t.Errorf("drafts left: %v", left)
	}
}
