package testbrowser

import (
	"context"
	"net"
	"net/netip"

	"picket/internal/egress"
)

// Guard returns a guard that allows loopback and can reach nothing else: no name
// resolves, and no other address is dialled.
func Guard() (*egress.Guard, error) {
	return egress.New(Confine(egress.Config{AllowPrivate: []string{Loopback}}))
}

// Confine keeps a guard on loopback, whatever it decides.
func Confine(config egress.Config) egress.Config {
	config.Resolve = func(_ context.Context, name string) ([]netip.Addr, error) {
		return nil, &net.DNSError{Name: name, IsNotFound: true}
	}
	config.Dial = func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
		if !to.Addr().IsLoopback() {
			return nil, net.ErrClosed
		}
		return new(net.Dialer).DialContext(ctx, "tcp", to.String())
	}
	return config
}
