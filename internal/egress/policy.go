package egress

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"picket/internal/address"
	"picket/internal/presence"
)

// exception allows a private destination: a range, or a host on one or any port.
type exception struct {
	network netip.Prefix
	host    address.Host
	port    uint16
}

func parseAll[T any](setting string, entries []string, parse func(string) (T, error)) ([]T, error) {
	var parsed []T
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		value, err := parse(entry)
		if err != nil {
			return nil, fmt.Errorf("%s: %q is %w", setting, entry, err)
		}
		parsed = append(parsed, value)
	}
	return parsed, nil
}

var (
	errBadException  = errors.New("not a host, host:port or CIDR range")
	errBadListedHost = errors.New("not a host: give it with no scheme, port or wildcard, and its subdomains are included")
)

func parseException(entry string) (exception, error) {
	if network, err := netip.ParsePrefix(entry); err == nil {
		return exception{network: network.Masked()}, nil
	}
	if host, err := address.ParseHost(entry); err == nil {
		return exception{host: host}, nil
	}
	hostText, portText, errSplit := net.SplitHostPort(entry)
	host, errHost := address.ParseHost(hostText)
	port, errPort := parsePort(portText)
	if errors.Join(errSplit, errHost, errPort) != nil {
		return exception{}, errBadException
	}
	return exception{host: host, port: port}, nil
}

func parseListedHost(entry string) (address.Host, error) {
	host, err := address.ParseHost(entry)
	if err != nil {
		return host, errBadListedHost
	}
	return host, nil
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, strconv.ErrRange
	}
	return uint16(port), nil
}

// excepts reports whether the operator allowed addr as the address of to. A
// metadata service has to be named itself: a range or a name that merely leads
// to one does not open it.
func (g *Guard) excepts(to destination, addr netip.Addr) bool {
	leadsToMetadata := address.Classify(addr) == address.Metadata
	return slices.ContainsFunc(g.exceptions, func(e exception) bool {
		switch {
		case e.network.IsValid():
			return e.network.Contains(addr) && (!leadsToMetadata || e.network.IsSingleIP())
		case e.port != 0 && e.port != to.port:
			return false
		case e.host.Addr.IsValid():
			return e.host.Addr == addr
		}
		return e.host == to.host && (!leadsToMetadata || e.host.Class() == address.Metadata)
	})
}

// checkNotConsole keeps a page, and so the agent, from the place where its questions are answered.
func (g *Guard) checkNotConsole(to destination, addrs []netip.Addr) error {
	isPrivate := func(addr netip.Addr) bool { return address.Classify(addr.WithZone("").Unmap()) != address.Public }
	if g.config.Home == "" || !slices.ContainsFunc(addrs, isPrivate) {
		return nil
	}
	ports, err := presence.ConsolePorts.List(g.config.Home)
	if err == nil && slices.Contains(ports, to.port) {
		return &Refusal{Reason: fmt.Sprintf("%s is Picket's console, which is for people only", to)}
	}
	return err
}

func (g *Guard) refusePrivate(to destination, class address.Class) error {
	refusal := &Refusal{Reason: fmt.Sprintf("%s is a %s address", to, class)}
	if class != address.Metadata || to.host.Class() == address.Metadata {
		refusal.Setting = extended("PICKET_ALLOW_PRIVATE", g.config.AllowPrivate, to.String())
	}
	return refusal
}

func (g *Guard) refuseUnlisted(host address.Host) error {
	return &Refusal{
		Reason:  fmt.Sprintf("%s is not on the allowlist", host),
		Setting: extended("PICKET_ALLOWLIST", g.config.Allowlist, host.String()),
	}
}

// extended spells a list setting with one more entry. The present entries are
// left out, since a refusal is shown to the agent.
func extended(setting string, present []string, entry string) string {
	if strings.TrimSpace(strings.Join(present, "")) == "" {
		return setting + "=" + entry
	}
	return setting + "=" + entry + " (beside its present entries, with a comma)"
}
