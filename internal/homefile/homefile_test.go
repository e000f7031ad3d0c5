package homefile_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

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
