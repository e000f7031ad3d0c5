package picket

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"testing"

	"picket/internal/static"
)

func TestLargeStaticReadsWaitForMemory(t *testing.T) {
	if err := staticQueue.Acquire(t.Context(), staticMemory); err != nil {
		t.Fatal(err)
	}
	large := strings.Repeat("<p>ferry", smallRead/costPerTag)
	_, _, smallErr := readStatic(t.Context(), "<p>ferry", static.Options{})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, largeErr := readStatic(ended, large, static.Options{})
	staticQueue.Release(staticMemory)
	if smallErr != nil || !errors.Is(largeErr, errQueued) {
		t.Errorf("with no memory left, a small read gave %v and a large one %v", smallErr, largeErr)
	}

	reading, done := context.WithCancel(t.Context())
	if _, _, err := readStatic(reading, large, static.Options{}); err != nil || staticQueue.TryAcquire(staticMemory) {
		t.Errorf("a read in progress holds no memory: %v", err)
	}
	done()
	if err := staticQueue.Acquire(t.Context(), staticMemory); err != nil {
		t.Fatal(err)
	}
	staticQueue.Release(staticMemory)
}

func TestTheCollectorIsRestoredAfterTheLastLargeRead(t *testing.T) {
	const usual = 123
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	first, second := collectSooner(), collectSooner()
	first()
	during := debug.SetGCPercent(usual - 1)
	second()
	if after := debug.SetGCPercent(usual); during >= usual || after != usual {
		t.Errorf("the percentage is %d during a read and %d after it", during, after)
	}
}

func TestOnlyTheStaticEngineByNameReturnsAnUnprovedPage(t *testing.T) {
	const scripted = `<p id=a>ferry<script>a.hidden = true</script>`
	for _, c := range []struct {
		engine, html string
		want         error
	}{{"auto", scripted, errUnproved}, {"auto", "<p>ferry", nil}, {"static", scripted, nil}} {
		if _, err := (Request{Engine: c.engine}).accept(readStatic(t.Context(), c.html, static.Options{})); !errors.Is(err, c.want) {
			t.Errorf("%s, %s: %v", c.engine, c.html, err)
		}
	}
}
