package egress

import (
	"context"
	"crypto/tls"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Visit is what one read of an address carries from request to request, in a
// browser or without one. Its zero value adds nothing.
type Visit struct {
	Credential *Credential
	// CheckRedirect, if set, admits each further address that the page leads to.
	CheckRedirect func(ctx context.Context, next *url.URL) error
	// AdmitsPart, if set, says which style sheets and images may be fetched without a browser.
	AdmitsPart func(*url.URL) bool

	private    sync.Map     // destination → true
	retryAfter atomic.Int64 // in seconds
}

// NoteReply takes the headers of the page's latest reply.
func (v *Visit) NoteReply(header http.Header) {
	value := header.Get("Retry-After")
	seconds, _ := strconv.ParseInt(value, 10, 32)
	if at, err := http.ParseTime(value); err == nil {
		seconds = int64(math.Ceil(time.Until(at).Seconds()))
	}
	v.retryAfter.Store(seconds)
}

// RetryAdvice says, in Picket's own words, how long the server asked to be left alone. It is empty if it did not.
func (v *Visit) RetryAdvice() string {
	if seconds := v.retryAfter.Load(); seconds > 0 {
		return fmt.Sprintf("The server asks to be tried again in %d s (Retry-After).", seconds)
	}
	return ""
}

// ReachedPrivate reports whether any part of the visit came from an address that is not public.
func (v *Visit) ReachedPrivate() (reached bool) {
	v.private.Range(func(_, _ any) bool { reached = true; return false })
	return reached
}

// WasPrivate reports whether the visit reached a URL's host at an address that is not public.
func (v *Visit) WasPrivate(text string) bool {
	target, err := url.Parse(text)
	if err != nil {
		return false
	}
	to, _ := destinationOf(target)
	_, private := v.private.Load(to.String())
	return private
}

// privateConn marks a connection to an address that is not public.
type privateConn struct {
	net.Conn
	to destination
}

// watching returns a context whose requests note the connections that they use, new or pooled.
func (v *Visit) watching(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if secure, ok := got.Conn.(*tls.Conn); ok {
			got.Conn = secure.NetConn()
		}
		v.noteConn(got.Conn)
	}})
}

func (v *Visit) noteConn(conn net.Conn) {
	if private, ok := conn.(privateConn); ok {
		v.private.Store(private.to.String(), true)
	}
}

// RoundTripFunc is a function as an http.RoundTripper.
type RoundTripFunc func(*http.Request) (*http.Response, error)

// RoundTrip calls f.
func (f RoundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// signing returns a transport for one chain of redirects. Once the chain has left
// the credential's binding it gets the credential no more, or another site could
// steer a request in the user's name.
func (v *Visit) signing(next http.RoundTripper) http.RoundTripper {
	credential := v.Credential
	return RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		if !credential.AppliesTo(request.Method, request.URL) {
			credential = nil
		}
		request = request.Clone(request.Context())
		credential.AddTo(request)
		return next.RoundTrip(request)
	})
}
