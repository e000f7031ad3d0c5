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

// ProxyUser is the user name that goes with a proxy's password.
const ProxyUser = "picket"

// maxRecordedFailures bounds what a page can make its proxy remember.
const maxRecordedFailures = 256

// Proxy is the HTTP proxy of one browser context, on a port of its own. It serves
// only requests that carry its password, and only between Open and Close.
type Proxy struct {
	guard     *Guard
	password  string
	address   string
	server    *http.Server
	transport transport
	open      atomic.Bool
	received  atomic.Int64
	ctx       context.Context // every connection ends with it
	end       context.CancelCauseFunc

	// These are set before it opens.
	visit     *Visit
	inspector Inspector

	tunnels      context.Context // those that carry the browser's own TLS end with it
	closeTunnels context.CancelFunc
	inside       chan net.Conn // the tunnels that the proxy serves itself
	serveInner   sync.Once

	mu       sync.Mutex
	failures map[string]error // the latest for each host:port
}

// Listen starts a proxy that is not yet open.
func (g *Guard) Listen(host netip.Addr) (*Proxy, error) {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(host, 0)))
	if err != nil {
		return nil, err
	}
	proxy := &Proxy{guard: g, password: rand.Text(), address: listener.Addr().String(), failures: map[string]error{}, visit: &Visit{}, inside: make(chan net.Conn)}
	proxy.ctx, proxy.end = context.WithCancelCause(context.Background())
	proxy.transport = g.newTransport(proxy.dial)
	proxy.tunnels, proxy.closeTunnels = context.WithCancel(proxy.ctx)
	if g.config.TLS != nil { // A browser cannot be given an authority to trust, so Picket checks certificates for it.
		proxy.EndTLS()
	}
	proxy.server = proxy.newServer(proxy.serve)
	go func() { _ = proxy.server.Serve(listener) }()
	return proxy, nil
}

func (p *Proxy) newServer(handler http.HandlerFunc) *http.Server {
	return &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return p.ctx },
		ReadHeaderTimeout: time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          silentLog(),
	}
}

// ReportTo tells a visit what the proxy reaches. It does nothing once the proxy is open.
func (p *Proxy) ReportTo(visit *Visit) {
	if !p.open.Load() {
		p.visit = visit
	}
}

// URL is the proxy's address as a proxy setting.
func (p *Proxy) URL() string { return "http://" + p.address }

// Password is what the proxy asks for.
func (p *Proxy) Password() string { return p.password }

// Open lets requests through, to whatever the guard allows.
func (p *Proxy) Open() { p.open.Store(true) }

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() {
	p.end(net.ErrClosed)
	_ = p.server.Close()
}

// Done is closed when the proxy has been closed, or the page has used up its
// transfer limit. Err then says which.
func (p *Proxy) Done() <-chan struct{} { return p.ctx.Done() }

// Err returns why the proxy ended, or nil.
func (p *Proxy) Err() error { return context.Cause(p.ctx) }

// Failure returns why the proxy could not serve a URL's host, or nil. A browser
// itself reports only that its proxy failed.
func (p *Proxy) Failure(target *url.URL) error {
	to, err := destinationOf(target)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[to.String()]
}

func (p *Proxy) record(to destination, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.failures) >= maxRecordedFailures {
		clear(p.failures)
	}
	p.failures[to.String()] = err
}

func (p *Proxy) serve(w http.ResponseWriter, request *http.Request) {
	switch {
	case !p.hasPassword(request):
		w.Header().Set("Proxy-Authenticate", `Basic realm="picket"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case !p.open.Load():
		w.WriteHeader(http.StatusForbidden)
	case request.Method == http.MethodConnect:
		p.serveTunnel(w, request)
	default:
		p.serveRequest(w, request)
	}
}

func (p *Proxy) hasPassword(request *http.Request) bool {
	given, want := request.Header.Get("Proxy-Authorization"), basicAuthorization(ProxyUser, p.password)
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

func (p *Proxy) dial(ctx context.Context, to destination) (net.Conn, error) {
	conn, err := p.guard.dial(ctx, to)
	if ctx.Err() == nil {
		p.record(to, err)
	}
	if err != nil {
		return nil, err
	}
	p.visit.noteConn(conn)
	return &meteredConn{Conn: conn, proxy: p, untie: context.AfterFunc(p.ctx, func() { _ = conn.Close() })}, nil
}

// meteredConn counts what a page receives, and ends with its proxy.
type meteredConn struct {
	net.Conn
	proxy *Proxy
	untie func() bool
}

func (c *meteredConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	if c.proxy.received.Add(int64(n)) > page.MaxTransferBytes {
		c.proxy.end(page.ErrTransferTooLarge)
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
