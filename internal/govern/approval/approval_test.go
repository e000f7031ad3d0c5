package approval

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"picket/internal/halt"
)

func sampleCall() Call {
	return Call{Client: "one", Caller: "stdio", Tool: "db__drop", Target: "pin", Arguments: []byte(`{"id":9007199254740992}`), Redact: strings.Clone}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func waitingStore(t *testing.T) (store *Store, home, id string) {
	t.Helper()
	home = t.TempDir()
	store = Open(home, halt.New(home))
	_, id, err := store.Seek(sampleCall())
	must(t, err)
	return store, home, id
}

func taken(t *testing.T, store *Store, call Call) bool {
	t.Helper()
	ok, _, err := store.Seek(call)
	if err != nil {
		t.Error(err)
	}
	return ok
}

func TestPermissionIsUsedExactlyOnce(t *testing.T) {
	store, home, id := waitingStore(t)
	must(t, store.Answer(id, Once))
	var uses atomic.Int32
	var processes sync.WaitGroup
	for range 16 {
		processes.Go(func() {
			if taken(t, Open(home, halt.New(home)), sampleCall()) {
				uses.Add(1)
			}
		})
	}
	processes.Wait()
	if uses.Load() != 1 || !errors.Is(store.Answer(id, Once), ErrUnknown) {
		t.Errorf("used %d times", uses.Load())
	}
}

func TestPermissionIsBoundToTheWholeCall(t *testing.T) {
	store, _, id := waitingStore(t)
	must(t, store.Answer(id, Once))
	for name, change := range map[string]func(*Call){
		"client":    func(c *Call) { c.Client = "other" },
		"caller":    func(c *Call) { c.Caller = "other" },
		"tool":      func(c *Call) { c.Tool = "other__drop" },
		"target":    func(c *Call) { c.Target = "changed" },
		"arguments": func(c *Call) { c.Arguments = []byte(`{"id":9007199254740993}`) },
	} {
		call := sampleCall()
		if change(&call); taken(t, store, call) {
			t.Errorf("it holds for another %s", name)
		}
	}
	if !taken(t, store, sampleCall()) {
		t.Error("it does not hold for its own call")
	}
}

func TestPermissionEnds(t *testing.T) {
	for name, end := range map[string]func(*Store){
		"with time":   func(s *Store) { s.now = func() time.Time { return time.Now().Add(Lifetime + time.Second) } },
		"with a stop": func(s *Store) { must(t, errors.Join(s.halt.Stop(), s.halt.Resume())) },
		"though its file is put back": func(s *Store) {
			saved, err := os.ReadFile(s.path)
			taken(t, s, sampleCall())
			must(t, errors.Join(err, os.WriteFile(s.path, saved, 0o600)))
		},
	} {
		store, _, id := waitingStore(t)
		must(t, store.Answer(id, Once))
		if end(store); taken(t, store, sampleCall()) {
			t.Errorf("it does not end %s", name)
		}
	}
}

func TestEditingTheFileGrantsNothing(t *testing.T) {
	store, _, _ := waitingStore(t)
	stored, err := os.ReadFile(store.path)
	forged := bytes.Replace(stored, []byte(`"granted":false`), []byte(`"granted":true`), 1)
	must(t, errors.Join(err, os.WriteFile(store.path, forged, 0o600)))
	if bytes.Equal(stored, forged) || taken(t, store, sampleCall()) {
		t.Errorf("stored %s", stored)
	}
}

func TestSummaryHidesNoArgumentBehindAnother(t *testing.T) {
	call := sampleCall()
	call.Arguments = []byte(`{"body":"\u001b[2J\n` + strings.Repeat("a", 10*maxShown) + `","\u0074o":"mallory"}`)
	summary := call.Summary()
	if !strings.Contains(summary, `"to": "mallory"`) || !strings.Contains(summary, "NOT SHOWN") || strings.Contains(summary, "\x1b") {
		t.Errorf("got %q", summary)
	}
}
