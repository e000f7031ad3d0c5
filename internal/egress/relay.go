package egress

import (
	"context"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
)

// serveTunnel carries HTTPS and WebSocket. It dials nothing for a tunnel that it
// looks into, so a page cannot signal by the names that it merely connects to.
func (p *Proxy) serveTunnel(w http.ResponseWriter, request *http.Request) {
	to, err := destinationOf(&url.URL{Scheme: "https", Host: request.Host})
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	browser := bufferedConn{conn, buffered.Reader}
	context.AfterFunc(p.ctx, func() { _ = browser.Close() })
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n") // The next read fails too.
	if (p.inspector != nil || p.EndsTLS()) && p.serveInside(browser) {
		return
	}
	defer browser.Close()
	server, err := p.dial(p.tunnels, to)
	if err != nil {
		return
	}
	defer server.Close()
	defer context.AfterFunc(p.tunnels, func() { _ = browser.Close(); _ = server.Close() })()
	go func() {
		_, _ = io.Copy(untilDone{p.tunnels, server}, browser.reader)
		_ = server.Close()
	}()
	_, _ = io.Copy(conn, server)
}

// untilDone writes nothing once its context has ended, which is a moment before its connection is closed.
type untilDone struct {
	ctx context.Context
	to  io.Writer
}

func (w untilDone) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}

// serveRequest carries a request that the proxy can read.
func (p *Proxy) serveRequest(w http.ResponseWriter, request *http.Request) {
	if request.Header.Get("Upgrade") != "" {
		p.serveSocket(w, request)
		return
	}
	relay := httputil.ReverseProxy{
		// ReverseProxy would drop query parameters that Go cannot parse.
		Rewrite:    func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:  RoundTripFunc(p.roundTrip),
		BufferPool: copyBuffers{},
		ErrorLog:   p.server.ErrorLog,
		ModifyResponse: func(response *http.Response) error {
			if response.Header["Content-Type"] == nil {
				w.Header()["Content-Type"] = nil // leave the sniffing to the browser
			}
			return nil
		},
		// Hang up, since the browser would show any reply as the site's own page.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	relay.ServeHTTP(flushing{w}, request)
}

// flushing passes each part of a body on at once, so that a page that trickles
// in is shown as far as it has come.
type flushing struct{ http.ResponseWriter }

func (f flushing) Write(part []byte) (int, error) {
	n, err := f.ResponseWriter.Write(part)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.ResponseWriter).Flush()
}

func (f flushing) Unwrap() http.ResponseWriter { return f.ResponseWriter }

type copyBuffer = [64 << 10]byte

var spareBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

type copyBuffers struct{}

func (copyBuffers) Get() []byte       { return spareBuffers.Get().(*copyBuffer)[:] }
func (copyBuffers) Put(buffer []byte) { spareBuffers.Put((*copyBuffer)(buffer)) }
