package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"picket/canon"
	"picket/internal/ascii"
	"picket/internal/gateway/upstream"
)

// separator stands between a server's name and a tool's. No prefix holds it.
const separator = "__"

// backend is one server behind the gateway.
type backend struct {
	launch  canon.Launch
	prefix  string
	samples bool
	// stale asks the supervisor to list the server again.
	stale chan struct{}

	mu sync.Mutex
	// settled is closed while conn and failure are up to date, and calls wait for it.
	settled chan struct{}
	conn    *upstream.Conn
	failure error
	ran     bool
	// offer outlasts a crash, so that a client's list does not flicker.
	offer *upstream.Offer
	calls map[*flight]struct{}
}

func newBackends(launches []canon.Launch, sampling []string) ([]*backend, error) {
	var backends []*backend
	for _, launch := range launches {
		if launch.Disabled {
			continue
		}
		prefix := strings.Join(strings.FieldsFunc(plainName(launch.Name), func(r rune) bool { return r == '_' }), "_")
		if prefix == "" || slices.ContainsFunc(backends, func(b *backend) bool { return strings.EqualFold(b.prefix, prefix) }) {
			return nil, fmt.Errorf("the server %q needs a name of its own, in ASCII letters and digits", launch.Name)
		}
		backends = append(backends, &backend{
			launch:  launch,
			prefix:  prefix,
			samples: slices.Contains(sampling, launch.Name),
			stale:   make(chan struct{}, 1),
			settled: make(chan struct{}),
			offer:   &upstream.Offer{},
			calls:   map[*flight]struct{}{},
		})
	}
	for _, name := range sampling {
		if !slices.ContainsFunc(launches, func(l canon.Launch) bool { return l.Name == name }) {
			return nil, fmt.Errorf("sampling is allowed for %q, but no server has that name", name)
		}
	}
	if len(backends) == 0 {
		return nil, errors.New("there is no server to put behind the gateway")
	}
	return backends, nil
}

// plainName keeps to the characters that every model's API takes in a tool's name.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r < 0x80 && ascii.IsAlnum(byte(r)) {
			return r
		}
		return '_'
	}, name)
}

// listedName is the name under which the client sees one of the server's tools or prompts.
func (b *backend) listedName(name string) string { return b.prefix + separator + plainName(name) }

// await returns the connection once all that the server has announced is vetted.
func (b *backend) await(ctx context.Context) (*upstream.Conn, error) {
	b.mu.Lock()
	settled := b.settled
	b.mu.Unlock()
	select {
	case <-settled:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.conn == nil {
		return nil, fmt.Errorf("the server %s is not running: %w", b.prefix, b.failure)
	}
	return b.conn, nil
}

// invalidate makes calls wait until a running server has been listed and vetted again.
func (b *backend) invalidate() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.conn != nil {
		b.unsettle()
	}
	select {
	case b.stale <- struct{}{}:
	default:
	}
}

// starting makes calls wait for the outcome of a start.
func (b *backend) starting() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.conn, b.failure = nil, errors.New("it is starting")
	b.unsettle()
}

func (b *backend) unsettle() {
	if isClosed(b.settled) {
		b.settled = make(chan struct{})
	}
}

// settle lets calls go on, unless the server has announced another change meanwhile.
func (b *backend) settle(conn *upstream.Conn, failure error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.conn, b.failure, b.ran = conn, failure, b.ran || conn != nil
	if (conn == nil || len(b.stale) == 0) && !isClosed(b.settled) {
		close(b.settled)
	}
}

// hasRun reports whether the server has ever been ready for calls.
func (b *backend) hasRun() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.ran
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (b *backend) currentOffer() *upstream.Offer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.offer
}

func (b *backend) setOffer(offer *upstream.Offer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.offer = offer
}

func (b *backend) launchID() canon.ID { return canon.ID{Kind: canon.KindServer, Server: b.launch.Name} }
