package egress

import (
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
)

// serveTunnel carries HTTPS and WebSocket, without looking inside.
func (p *Proxy) serveTunnel(w http.ResponseWriter, request *http.Request) {
	to, err := destinationOf(&url.URL{Scheme: "https", Host: request.Host})
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	server, err := p.dial(request.Context(), to)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	if _, err := io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, buffered)
		_ = server.Close()
	}()
	_, _ = io.Copy(browser, server)
}

// serveRequest carries plain HTTP.
func (p *Proxy) serveRequest(w http.ResponseWriter, request *http.Request) {
	relay := httputil.ReverseProxy{
		// ReverseProxy would drop query parameters that Go cannot parse.
		Rewrite:    func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:  p.transport,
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
