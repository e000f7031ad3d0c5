// Package testbrowser gives tests a real browser. A missing one fails the test.
package testbrowser

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/browserpool"
	"picket/internal/devtools"
)

// Loopback allows what test servers listen on, as PICKET_ALLOW_PRIVATE.
const Loopback = "127.0.0.0/8"

// shared is one browser for the whole test binary. It ends when the binary does.
var shared = sync.OnceValues(func() (*browserpool.Pool, error) {
	guard, err := Guard()
	return browserpool.New(browserpool.Config{Guard: guard}), err
})

// Open loads a page from a loopback server in a fresh context, and returns its
// tab frozen at the load event, with no further settling.
func Open(tb testing.TB, url string) *devtools.Tab {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	defer cancel()
	tab := Blank(tb)
	loaded := make(chan struct{})
	signal := sync.OnceFunc(func() { close(loaded) })
	tab.Listen(func(event devtools.Event) {
		if event.Method == "Page.loadEventFired" && event.Session == tab.Session() && strings.HasPrefix(tab.Main().URL, "http") {
			signal()
		}
	})
	must(tb, tab.Session().Do(ctx, proto.PageNavigate{URL: url}, nil))
	select {
	case <-loaded:
	case <-ctx.Done():
		tb.Fatalf("%s did not load", url)
	}
	must(tb, tab.Freeze(ctx))
	return tab
}

// Blank returns an empty tab in a fresh context that can reach loopback.
func Blank(tb testing.TB) *devtools.Tab {
	tb.Helper()
	pool, err := shared()
	must(tb, err)
	fresh, err := pool.Take(tb.Context())
	must(tb, err)
	tb.Cleanup(fresh.Close)
	fresh.Proxy.Open()
	return fresh.Tab
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
