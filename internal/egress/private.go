package egress

import (
	"context"
	"net/netip"
	"net/url"
	"slices"

	"picket/internal/address"
)

// LeadsToPrivate reports whether a page that was read at an address may have come
// from a private network. It looks the name up, so call it only after the read.
func (g *Guard) LeadsToPrivate(ctx context.Context, page string) bool {
	if len(g.exceptions) == 0 {
		return false
	}
	target, err := url.Parse(page)
	if err != nil {
		return true
	}
	to, err := destinationOf(target)
	if err != nil {
		return true
	}
	if !slices.ContainsFunc(g.exceptions, func(e exception) bool { return e.host == to.host || e.host.Name == "" }) {
		return false
	}
	addrs, err := g.resolve(ctx, to.host)
	return err != nil || slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return address.Classify(addr.WithZone("").Unmap()) != address.Public })
}
