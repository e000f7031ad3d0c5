// Package egress is Picket's only way to the network. It resolves a name, checks
// the address, and dials that very address: for its own fetches, and as a proxy
// for the browser.
package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"picket/internal/address"
)

// Config is a guard's policy. The zero value allows every public address.
type Config struct {
	// AllowPrivate lists private destinations to allow: host, host:port or CIDR.
	AllowPrivate []string
	// Allowlist, if not empty, lists the only hosts, with their subdomains, that
	// may be opened as pages.
	Allowlist []string
	// CAFile, if set, is a PEM file of certificate authorities to trust beside the system's.
	CAFile string
	// UserAgent, if set, is the name that the browser and Picket's own fetches give.
	UserAgent string
	// ObeyRobots refuses the pages that robots.txt closes to that name, or else to "Picket".
	ObeyRobots bool
	// Proxy returns the upstream proxy for a URL, or nil for none.
	Proxy func(*url.URL) (*url.URL, error)

	// Home is the folder whose consoles no exception opens. A Reader sets it.
	Home string

	// Resolve, Dial and TLS replace the system's resolver, dialer and trust.
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
	TLS     *tls.Config
}

// Guard decides what may be reached. It is safe for concurrent use.
type Guard struct {
	config     Config
	exceptions []exception
	allowlist  []address.Host
	transport  http.RoundTripper
	robots     robotsCache
}

// Refusal says that policy forbids a destination. Its text names the setting
// that would allow it.
type Refusal struct {
	Reason  string
	Setting string // such as PICKET_ALLOW_PRIVATE=127.0.0.1:8080; empty if none would
}

func (r *Refusal) Error() string {
	if r.Setting == "" {
		return r.Reason
	}
	return fmt.Sprintf("%s; to allow it, set %s", r.Reason, r.Setting)
}

// ErrBadURL says that an address cannot be read as a URL with a host.
var ErrBadURL = errors.New("not a valid URL: give one such as https://example.com/page")

// ErrScheme refuses every scheme but the web's.
var ErrScheme = &Refusal{Reason: "only http and https addresses can be opened"}

// New checks a configuration and returns its guard.
func New(config Config) (*Guard, error) {
	g := &Guard{config: config}
	if config.Resolve == nil {
		g.config.Resolve = systemResolve
	}
	if config.Dial == nil {
		g.config.Dial = systemDial
	}
	if strings.ContainsFunc(config.UserAgent, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("PICKET_USER_AGENT: only printable ASCII can be sent, such as FerryBot/1.0")
	}
	var err error
	if config.CAFile != "" {
		if g.config.TLS, err = trusting(config.CAFile); err != nil {
			return nil, err
		}
	}
	if g.exceptions, err = parseAll("PICKET_ALLOW_PRIVATE", config.AllowPrivate, parseException); err != nil {
		return nil, err
	}
	if g.allowlist, err = parseAll("PICKET_ALLOWLIST", config.Allowlist, parseListedHost); err != nil {
		return nil, err
	}
	g.transport = g.newTransport(g.dial)
	return g, nil
}

// destination is where a URL leads.
type destination struct {
	scheme string
	host   address.Host
	port   uint16
}

var defaultPorts = map[string]uint16{"http": 80, "https": 443}

func destinationOf(target *url.URL) (destination, error) {
	port, known := defaultPorts[target.Scheme]
	if target.Scheme == "" {
		return destination{}, ErrBadURL
	}
	if !known {
		return destination{}, ErrScheme
	}
	host, err := address.ParseHost(target.Hostname())
	if err != nil {
		return destination{}, ErrBadURL
	}
	if target.Port() != "" {
		if port, err = parsePort(target.Port()); err != nil {
			return destination{}, ErrBadURL
		}
	}
	return destination{target.Scheme, host, port}, nil
}

func (d destination) String() string {
	return net.JoinHostPort(d.host.String(), strconv.Itoa(int(d.port)))
}

// UserAgent returns the operator's name for the browser, if there is one.
func (g *Guard) UserAgent() string { return g.config.UserAgent }

// HasAllowlist reports whether only listed hosts may be opened as pages.
func (g *Guard) HasAllowlist() bool { return len(g.allowlist) > 0 }

// CheckPage says whether a URL may be opened as a page, as far as its spelling
// tells. It fails with a *Refusal or ErrBadURL. The addresses behind a name are
// checked when it is dialled, since an earlier answer would prove nothing.
func (g *Guard) CheckPage(ctx context.Context, target *url.URL) error {
	to, err := destinationOf(target)
	if err != nil {
		return err
	}
	if g.HasAllowlist() && !slices.ContainsFunc(g.allowlist, to.host.Within) {
		return g.refuseUnlisted(to.host)
	}
	if to.host.Addr.IsValid() {
		_, err = g.permitted(ctx, to)
	}
	return err
}

// permitted resolves a destination and returns those of its addresses that may
// be dialled, or a *Refusal if there are none.
func (g *Guard) permitted(ctx context.Context, to destination) ([]netip.Addr, error) {
	if to.host.Class() == address.Metadata && !g.excepts(to, to.host.Addr) {
		return nil, g.refusePrivate(to, address.Metadata)
	}
	addrs, err := g.resolve(ctx, to.host)
	if err != nil {
		return nil, err
	}
	if err := g.checkNotConsole(to, addrs); err != nil {
		return nil, err
	}
	var allowed []netip.Addr
	for _, addr := range addrs {
		addr = addr.WithZone("").Unmap()
		if address.Classify(addr) == address.Public || g.excepts(to, addr) {
			allowed = append(allowed, addr)
		}
	}
	if len(allowed) == 0 {
		return nil, g.refusePrivate(to, address.Classify(addrs[0]))
	}
	return allowed, nil
}

func (g *Guard) resolve(ctx context.Context, host address.Host) ([]netip.Addr, error) {
	if host.Addr.IsValid() {
		return []netip.Addr{host.Addr}, nil
	}
	if host.Class() == address.Loopback {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	addrs, err := g.config.Resolve(ctx, host.Name)
	if err != nil || len(addrs) == 0 {
		return nil, lookupFailure(err)
	}
	return addrs, nil
}
