package egress

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"picket/internal/page"
)

// GateUser is the user name that goes with a gate's password.
const GateUser = "picket"

// maxRecordedFailures bounds what a page can make its gate remember.
const maxRecordedFailures = 256

// Gate is the HTTP proxy of one browser context, on a port of its own. It serves
// only requests that carry its password, and only between Open and Close.
type Gate struct {
	guard     *Guard
	password  string
	address   string
	server    *http.Server
	transport transport
	open      atomic.Bool
	received  atomic.Int64
	ctx       context.Context // every connection ends with it
	end       context.CancelCauseFunc

	mu       sync.Mutex
	failures map[string]error // the latest for each host:port
}

// Listen starts a gate that is not yet open.
func (g *Guard) Listen(host netip.Addr) (*Gate, error) {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(host, 0)))
	if err != nil {
		return nil, err
	}
	gate := &Gate{guard: g, password: rand.Text(), address: listener.Addr().String(), failures: map[string]error{}}
	gate.ctx, gate.end = context.WithCancelCause(context.Background())
	gate.transport = g.newTransport(gate.dial)
	gate.transport["http"].DisableCompression = true
	gate.server = &http.Server{
		Handler:           http.HandlerFunc(gate.serve),
		BaseContext:       func(net.Listener) context.Context { return gate.ctx },
		ReadHeaderTimeout: time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          silentLog(),
	}
	go func() { _ = gate.server.Serve(listener) }()
	return gate, nil
}

// URL is the gate's address as a proxy setting.
func (g *Gate) URL() string { return "http://" + g.address }

// Password is what the gate asks for.
func (g *Gate) Password() string { return g.password }

// Open lets requests through, to whatever the guard allows.
func (g *Gate) Open() { g.open.Store(true) }

// Close ends the gate and every connection through it.
func (g *Gate) Close() {
	g.end(net.ErrClosed)
	_ = g.server.Close()
}

// Done is closed when the gate has been closed, or the page has used up its
// transfer limit. Err then says which.
func (g *Gate) Done() <-chan struct{} { return g.ctx.Done() }

// Err returns why the gate ended, or nil.
func (g *Gate) Err() error { return context.Cause(g.ctx) }

// Failure returns why the gate could not serve a URL's host, or nil. A browser
// itself reports only that its proxy failed.
func (g *Gate) Failure(target *url.URL) error {
	to, err := destinationOf(target)
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failures[to.String()]
}

func (g *Gate) record(to destination, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.failures) >= maxRecordedFailures {
		clear(g.failures)
	}
	g.failures[to.String()] = err
}

func (g *Gate) serve(w http.ResponseWriter, request *http.Request) {
	switch {
	case !g.hasPassword(request):
		w.Header().Set("Proxy-Authenticate", `Basic realm="picket"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case !g.open.Load():
		w.WriteHeader(http.StatusForbidden)
	case request.Method == http.MethodConnect:
		g.serveTunnel(w, request)
	default:
		g.serveRequest(w, request)
	}
}

func (g *Gate) hasPassword(request *http.Request) bool {
	given, want := request.Header.Get("Proxy-Authorization"), basicAuthorization(GateUser, g.password)
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

func (g *Gate) dial(ctx context.Context, to destination) (net.Conn, error) {
	conn, err := g.guard.dial(ctx, to)
	if ctx.Err() == nil {
		g.record(to, err)
	}
	if err != nil {
		return nil, err
	}
	return &meteredConn{Conn: conn, gate: g, untie: context.AfterFunc(g.ctx, func() { _ = conn.Close() })}, nil
}

// meteredConn counts what a page receives, and ends with its gate.
type meteredConn struct {
	net.Conn
	gate  *Gate
	untie func() bool
}

func (c *meteredConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	if c.gate.received.Add(int64(n)) > page.MaxTransferBytes {
		c.gate.end(page.ErrTransferTooLarge)
		return 0, page.ErrTransferTooLarge
	}
	return n, err
}

func (c *meteredConn) Close() error {
	c.untie()
	return c.Conn.Close()
}

// silentLog is for net/http, whose messages quote what a page or a server sent.
func silentLog() *log.Logger { return log.New(io.Discard, "", 0) }
