package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"picket/internal/address"
)

const (
	dialTimeout = 10 * time.Second
	// headStart is how long one address gets before the next is tried beside it.
	headStart = 250 * time.Millisecond
)

func systemResolve(ctx context.Context, name string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
}

func systemDial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", to.String())
}

// dial is the one place where a connection to a destination is made.
func (g *Guard) dial(ctx context.Context, to destination) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	addrs, err := g.permitted(ctx, to)
	if err != nil {
		return nil, err
	}
	connect, err := g.route(to)
	if err != nil {
		return nil, err
	}
	conn, err := firstToConnect(ctx, addrs, func(addr netip.Addr) (net.Conn, error) {
		conn, err := connect(ctx, netip.AddrPortFrom(addr, to.port))
		if err == nil && address.Classify(addr) != address.Public {
			conn = privateConn{conn, to}
		}
		return conn, err
	})
	return conn, describe(err)
}

type attempt struct {
	conn net.Conn
	err  error
}

// firstToConnect tries the addresses in order, without letting a silent one hold
// up the rest. The caller cancels the attempts that lose.
func firstToConnect(ctx context.Context, addrs []netip.Addr, connect func(netip.Addr) (net.Conn, error)) (net.Conn, error) {
	attempts := make(chan attempt, len(addrs))
	running := 0
	defer func() { go closeLosers(attempts, running) }()
	var failures []error
	for len(addrs) > 0 || running > 0 {
		var tryNext <-chan time.Time
		if len(addrs) > 0 {
			go func(addr netip.Addr) {
				conn, err := connect(addr)
				attempts <- attempt{conn, err}
			}(addrs[0])
			addrs, tryNext = addrs[1:], time.After(headStart)
			running++
		}
		select {
		case result := <-attempts:
			running--
			if result.err == nil {
				return result.conn, nil
			}
			failures = append(failures, result.err)
		case <-tryNext:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, errors.Join(failures...)
}

func closeLosers(attempts <-chan attempt, count int) {
	for range count {
		if result := <-attempts; result.err == nil {
			_ = result.conn.Close()
		}
	}
}
