// Package listen opens and serves the ports of Picket's small HTTP servers.
package listen

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
)

// Loopback opens an address such as "127.0.0.1:8787", or ":8787" for the same, and refuses any other.
func Loopback(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if err != nil || !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%q is not a loopback address such as 127.0.0.1:8000; secrets pass in the clear, so only this machine is served", address)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// Serve answers requests until ctx ends, and then drops those in flight.
func Serve(ctx context.Context, server *http.Server, listener net.Listener) error {
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
