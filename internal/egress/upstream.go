package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
)

type connector func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

var errProxySetting = &Failure{Cause: "HTTPS_PROXY or HTTP_PROXY is not an http:// or https:// URL"}

// route returns how to reach a destination's addresses: directly, or through
// the operator's proxy. That proxy is given the checked address and never the
// name, which it might resolve differently.
func (g *Guard) route(to destination) (connector, error) {
	if g.config.Proxy == nil {
		return g.config.Dial, nil
	}
	proxy, err := g.config.Proxy(&url.URL{Scheme: to.scheme, Host: to.String()})
	if err != nil {
		return nil, errProxySetting // err would show the proxy's password
	}
	if proxy == nil {
		return g.config.Dial, nil
	}
	via, err := destinationOf(proxy)
	if err != nil {
		return nil, errProxySetting
	}
	return func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
		conn, err := g.dialProxy(ctx, via)
		if err != nil {
			return nil, &Failure{Cause: "the proxy in HTTPS_PROXY or HTTP_PROXY cannot be reached", err: err}
		}
		return tunnel(ctx, conn, to, proxy.User)
	}, nil
}

// dialProxy makes no address check: the operator chose the proxy.
func (g *Guard) dialProxy(ctx context.Context, via destination) (net.Conn, error) {
	addrs, err := g.resolve(ctx, via.host)
	if err != nil {
		return nil, err
	}
	conn, err := firstToConnect(ctx, addrs, func(addr netip.Addr) (net.Conn, error) {
		return g.config.Dial(ctx, netip.AddrPortFrom(addr, via.port))
	})
	if err != nil || via.scheme == "http" {
		return conn, err
	}
	config := &tls.Config{ServerName: via.host.String(), MinVersion: tls.VersionTLS12}
	if g.config.TLS != nil {
		config.RootCAs = g.config.TLS.RootCAs
	}
	return tls.Client(conn, config), nil
}

// tunnel asks the proxy at the other end of conn for a connection to an address.
func tunnel(ctx context.Context, conn net.Conn, to netip.AddrPort, user *url.Userinfo) (net.Conn, error) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err := askForTunnel(conn, to, user)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, to netip.AddrPort, user *url.Userinfo) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Host: to.String()}, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", basicAuthorization(user.Username(), password))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// HTTP and TLS servers never speak first, so the reader takes only the reply.
	reply, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), request) //nolint:bodyclose // Its body is the tunnel.
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return &Failure{Cause: fmt.Sprintf("the proxy in HTTPS_PROXY or HTTP_PROXY refused a tunnel with HTTP %d", reply.StatusCode)}
	}
	return nil
}

func basicAuthorization(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
