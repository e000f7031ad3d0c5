package egress

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"time"
)

const maxHeaderBytes = 256 << 10

// Transport returns a round tripper that reaches only what the guard allows. It
// does not apply the allowlist, and its errors are a *Refusal or a *Failure.
func (g *Guard) Transport() http.RoundTripper { return g.transport }

// transport has a pool for each scheme, because a dialer is not told the scheme
// and the choice of upstream proxy depends on it.
type transport map[string]*http.Transport

func (g *Guard) newTransport(dial func(context.Context, destination) (net.Conn, error)) transport {
	pools := transport{}
	for scheme := range defaultPorts {
		pools[scheme] = &http.Transport{
			DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
				to, err := destinationOf(&url.URL{Scheme: scheme, Host: hostPort})
				if err != nil {
					return nil, err
				}
				return dial(ctx, to)
			},
			TLSClientConfig:        g.config.TLS.Clone(),
			TLSHandshakeTimeout:    dialTimeout,
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           64,
			MaxIdleConnsPerHost:    8,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: maxHeaderBytes,
		}
	}
	return pools
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if _, err := destinationOf(request.URL); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, describe(err)
	}
	response, err := t[request.URL.Scheme].RoundTrip(request)
	return response, describe(err)
}
