package egress_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"picket/internal/egress"
)

// world is a made-up internet: every address leads to one loopback server.
type world struct {
	server *httptest.Server

	mu      sync.Mutex
	names   map[string][]string
	dialled []string
}

// silentAddress never answers.
const silentAddress = "11.0.0.99"

func newWorld(t *testing.T, handler http.HandlerFunc) *world {
	t.Helper()
	w := &world{server: httptest.NewServer(handler), names: map[string][]string{
		"site.test":     {"11.0.0.1"},
		"www.site.test": {"11.0.0.1"},
		"other.test":    {"11.0.0.2"},
		"intranet.test": {"10.0.0.5"},
		"mixed.test":    {"10.0.0.5", "::ffff:127.0.0.1", silentAddress, "11.0.0.3"},
		"sneaky.test":   {"169.254.169.254"},
	}}
	t.Cleanup(w.server.Close)
	return w
}

func (w *world) guard(t *testing.T, config egress.Config) *egress.Guard {
	t.Helper()
	config.Resolve, config.Dial = w.resolve, w.dial
	guard, err := egress.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return guard
}

func (w *world) resolve(_ context.Context, name string) (addrs []netip.Addr, _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, text := range w.names[name] {
		addrs = append(addrs, netip.MustParseAddr(text))
	}
	return addrs, nil
}

func (w *world) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	w.mu.Lock()
	w.dialled = append(w.dialled, to.String())
	w.mu.Unlock()
	if to.Addr().String() == silentAddress {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return net.Dial("tcp", w.server.Listener.Addr().String())
}

// expectDialled checks what has been dialled since the last call.
func (w *world) expectDialled(t *testing.T, want ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.dialled, want) {
		t.Errorf("dialled %v, want %v", w.dialled, want)
	}
	w.dialled = nil
}

// redirects sends a request on to the address in its "to" parameter.
func redirects(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Connection", "close")
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
	}
}
