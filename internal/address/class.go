// Package address is the one address check: it reads a host in any spelling
// and says whether it is on the public internet.
package address

import (
	"net/netip"
	"slices"

	"code.dny.dev/ssrf"
)

// Class says where an address leads. Its zero value is not public.
type Class uint8

// The classes.
const (
	Reserved Class = iota // multicast, documentation and other special ranges
	Loopback
	Private
	LinkLocal
	Metadata // a cloud's instance metadata service, which hands out credentials
	Public
)

var classNames = [...]string{
	Reserved:  "reserved",
	Loopback:  "loopback",
	Private:   "private",
	LinkLocal: "link-local",
	Metadata:  "cloud metadata",
	Public:    "public",
}

func (c Class) String() string { return classNames[c] }

var (
	metadataServices = []netip.Addr{
		netip.MustParseAddr("169.254.169.254"), // most clouds
		netip.MustParseAddr("169.254.170.2"),   // Amazon ECS
		netip.MustParseAddr("169.254.170.23"),  // Amazon EKS
		netip.MustParseAddr("fd00:ec2::254"),   // Amazon EC2
		netip.MustParseAddr("fd00:ec2::23"),    // Amazon EKS
		netip.MustParseAddr("fd20:ce::254"),    // Google Cloud
		netip.MustParseAddr("100.100.100.200"), // Alibaba Cloud
		netip.MustParseAddr("192.0.0.192"),     // Oracle Cloud
		netip.MustParseAddr("168.63.129.16"),   // Azure, and outside every reserved range
	}
	carrierNAT = netip.MustParsePrefix("100.64.0.0/10")
)

// Classify says where addr leads. An IPv6 address that only wraps an IPv4 one
// is judged by the address inside.
func Classify(addr netip.Addr) Class {
	addr = unwrap(addr)
	switch {
	case slices.Contains(metadataServices, addr):
		return Metadata
	case addr.IsLoopback(), addr.IsUnspecified(): // dialling 0.0.0.0 reaches this machine
		return Loopback
	case addr.IsPrivate(), carrierNAT.Contains(addr):
		return Private
	case addr.IsLinkLocalUnicast():
		return LinkLocal
	case isGlobal(addr):
		return Public
	}
	return Reserved
}

func unwrap(addr netip.Addr) netip.Addr {
	addr = addr.WithZone("").Unmap()
	if ssrf.IPv6NAT64Prefix.Contains(addr) {
		return netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr
}

func isGlobal(addr netip.Addr) bool {
	holds := func(prefix netip.Prefix) bool { return prefix.Contains(addr) }
	if addr.Is4() {
		return !slices.ContainsFunc(ssrf.IPv4DeniedPrefixes, holds)
	}
	return holds(ssrf.IPv6GlobalUnicast) && !slices.ContainsFunc(ssrf.IPv6DeniedPrefixes, holds)
}
