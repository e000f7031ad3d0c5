package egress

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"net/http"
	"sync"
	"time"
)

// Inspector sees what a browser sends before a byte of it leaves, whichever
// frame, worker or window it comes from. It may wait as long as it likes.
type Inspector interface {
	// RoundTrip sends a request through next, or answers it itself.
	RoundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error)
	// AdmitMessage reports whether a message may leave on the WebSocket that handshake opened.
	AdmitMessage(handshake *http.Request, message []byte) bool
}

// Inspect shows an Inspector all plain traffic, and after EndTLS all traffic. Call it before Open.
func (p *Proxy) Inspect(inspector Inspector) { p.inspector = inspector }

// EndTLS makes the proxy the other end of the browser's TLS, and cuts the tunnels
// that it cannot see into. From then on Picket checks each site's certificate,
// and a tab reaches nothing over TLS unless it accepts the proxy's own.
func (p *Proxy) EndTLS() { p.closeTunnels() }

// EndsTLS reports whether EndTLS is in force.
func (p *Proxy) EndsTLS() bool { return p.tunnels.Err() != nil }

// tlsHandshake is the first byte of every TLS connection.
const tlsHandshake = 0x16

// serveInside serves what the browser says inside a tunnel, and reports false
// if that is TLS which the proxy does not end.
func (p *Proxy) serveInside(browser bufferedConn) bool {
	first, err := browser.reader.Peek(1)
	var conn net.Conn = browser
	if err == nil && first[0] == tlsHandshake {
		if !p.EndsTLS() {
			return false
		}
		conn = tls.Server(browser, &tls.Config{GetCertificate: proxyCertificate, NextProtos: []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS13})
	}
	p.serveInner.Do(func() {
		inner := p.newServer(func(w http.ResponseWriter, request *http.Request) {
			request.URL.Scheme, request.URL.Host = "http", request.Host
			if request.TLS != nil {
				request.URL.Scheme = "https"
			}
			p.serveRequest(w, request)
		})
		context.AfterFunc(p.ctx, func() { _ = inner.Close() })
		go func() { _ = inner.Serve(innerListener{p}) }()
	})
	select {
	case p.inside <- conn:
	case <-p.ctx.Done():
		_ = conn.Close()
	}
	return true
}

// bufferedConn is a connection whose first bytes may have been read ahead.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(buffer []byte) (int, error) { return c.reader.Read(buffer) }

// innerListener accepts the insides of a proxy's tunnels.
type innerListener struct{ proxy *Proxy }

func (l innerListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.proxy.inside:
		return conn, nil
	case <-l.proxy.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (innerListener) Close() error   { return nil }
func (innerListener) Addr() net.Addr { return &net.TCPAddr{} }

func proxyCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) { return selfSigned() }

// selfSigned is trusted by nothing, and its key never leaves this process.
var selfSigned = sync.OnceValues(func() (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "proxy.invalid"}, DNSNames: []string{"proxy.invalid"},
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(1, 0, 0),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key}, err
})

// roundTrip passes a request by the inspector, if there is one.
func (p *Proxy) roundTrip(request *http.Request) (*http.Response, error) {
	if p.inspector == nil {
		return p.send(request)
	}
	return p.inspector.RoundTrip(request, RoundTripFunc(p.send))
}

func (p *Proxy) send(request *http.Request) (*http.Response, error) {
	if p.ctx.Err() != nil {
		return nil, p.Err()
	}
	response, err := p.transport.RoundTrip(request)
	if to, badURL := destinationOf(request.URL); badURL == nil && request.Context().Err() == nil {
		p.record(to, err)
	}
	return response, err
}
