package browser_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"picket/browser"
	"picket/internal/chromium"
	"picket/internal/egress"
	"picket/internal/testbrowser"
)

var soakReads = flag.Int("soak", 24, "how many reads TestSoak makes")

var loopbackOnly = egress.Config{AllowPrivate: []string{testbrowser.Loopback}}

// remote is a browser endpoint, as in the Chromium container.
type remote struct {
	*httptest.Server
	started atomic.Int32

	mu    sync.Mutex
	conns []net.Conn
}

func startRemote(t *testing.T) *remote {
	t.Helper()
	r := &remote{Server: httptest.NewUnstartedServer(chromium.NewServer(chromium.Options{}, slog.New(slog.DiscardHandler)))}
	r.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			r.started.Add(1)
			r.mu.Lock()
			defer r.mu.Unlock()
			r.conns = append(r.conns, conn)
		}
	}
	r.Start()
	t.Cleanup(r.Close)
	return r
}

// kill cuts the endpoint's connections, which kills their browsers.
func (r *remote) kill() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.conns = nil
}

// remembers is a page that shows its query, and any state left by another read.
const remembers = `<script>document.write(location.search, ' after [', document.cookie, localStorage.last ?? '', window.name, ']');
	document.cookie = localStorage.last = window.name = location.search</script>`

func readOwn(ctx context.Context, b *browser.Browser, s *site, n int) error {
	doc, err := b.Read(ctx, browser.Request{URL: fmt.Sprint(s.URL, "?n=", n)})
	if err != nil {
		return fmt.Errorf("read %d: %w", n, err)
	}
	if got, want := strings.TrimSpace(doc.Root.SeenText()), fmt.Sprint("?n=", n, " after []"); got != want {
		return fmt.Errorf("got %q, want %q", got, want)
	}
	return nil
}

func TestARemoteBrowserIsConfinedLikeALocalOne(t *testing.T) {
	t.Parallel()
	checkConfinement(t, browser.Config{Endpoints: []string{startRemote(t).URL}})
}

func TestReadsSpreadOverEndpointsAndSurviveLosingOne(t *testing.T) {
	t.Parallel()
	first, second, s := startRemote(t), startRemote(t), serve(t, files{"/": remembers})
	byName := strings.Replace(second.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	b := start(t, browser.Config{Endpoints: []string{first.URL, byName}}, loopbackOnly)
	for n := range 7 {
		if n == 4 {
			if first.started.Load() != 1 || second.started.Load() != 1 {
				t.Errorf("browsers started: %d and %d", first.started.Load(), second.started.Load())
			}
			first.Close()
			first.kill()
		}
		if err := readOwn(t.Context(), b, s, n); err != nil {
			t.Error(err)
		}
	}
}

func TestABrowserThatDiesDuringAReadIsReplacedOnce(t *testing.T) {
	t.Parallel()
	endpoint, s := startRemote(t), serve(t, nil)
	var kills atomic.Int32
	s.mux.HandleFunc("/fatal", func(w http.ResponseWriter, _ *http.Request) {
		if kills.Add(-1) >= 0 {
			endpoint.kill()
		}
		fmt.Fprint(w, "<p>Survived")
	})
	b := start(t, browser.Config{Endpoints: []string{endpoint.URL}}, loopbackOnly)
	for deaths, want := range []error{nil, nil, browser.ErrCrashed} {
		kills.Store(int32(deaths))
		if _, err := b.Read(t.Context(), browser.Request{URL: s.URL + "/fatal"}); !errors.Is(err, want) {
			t.Errorf("after %d deaths got %v, want %v", deaths, err, want)
		}
	}
}

func TestAFullQueueIsBusyAndResetEndsReads(t *testing.T) {
	t.Parallel()
	s := serve(t, files{"/": remembers})
	arrived := make(chan struct{}, 1)
	s.mux.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
	})
	b := start(t, browser.Config{Parallel: 1, Queue: 1}, loopbackOnly)
	results := make(chan error)
	for range 3 {
		go func() {
			_, err := b.Read(t.Context(), browser.Request{URL: s.URL + "/held"})
			results <- err
		}()
	}
	if err := <-results; !errors.Is(err, browser.ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	<-arrived
	b.Reset()
	if running, waiting := <-results, <-results; running == nil || waiting == nil {
		t.Errorf("reads outlived a reset: %v, %v", running, waiting)
	}
	if err := readOwn(t.Context(), b, s, 0); err != nil {
		t.Error(err)
	}
}

// TestSoak has 16 clients share a browser that is recycled, and killed every 200 reads.
func TestSoak(t *testing.T) {
	endpoint, s := startRemote(t), serve(t, files{"/": remembers})
	b := start(t, browser.Config{Endpoints: []string{endpoint.URL}, RecycleAfter: min(*soakReads*3/4, 150)}, loopbackOnly)
	var next atomic.Int32
	var clients sync.WaitGroup
	for range 16 {
		clients.Go(func() {
			for n := int(next.Add(1)); n <= *soakReads; n = int(next.Add(1)) {
				if n%200 == 0 {
					endpoint.kill()
				}
				if err := readOwn(t.Context(), b, s, n); err != nil {
					t.Error(err)
				}
			}
		})
	}
	clients.Wait()
	if endpoint.started.Load() < 2 {
		t.Error("the browser was never recycled")
	}
}
