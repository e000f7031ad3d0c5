package address

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

var errBadHost = errors.New("not a valid host name or IP address")

const maxNameLength = 253

// Host is a name or an IP address in its one canonical spelling, so two Hosts
// compare with ==.
type Host struct {
	Name string     // lower-case ASCII with no final dot; empty for an address
	Addr netip.Addr // valid only for an address
}

// ParseHost reads a host without a port the way a browser does: percent
// escapes, Unicode look-alikes of digits and dots, IPv4 in decimal, octal, hex
// or fewer than four parts, and IPv6 with or without brackets.
func ParseHost(text string) (Host, error) {
	if strings.Contains(text, ":") {
		addr, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))
		if err != nil {
			return Host{}, errBadHost
		}
		return Host{Addr: addr.WithZone("").Unmap()}, nil
	}
	name, err := asciiName(text)
	if err != nil {
		return Host{}, errBadHost
	}
	labels := strings.Split(name, ".")
	if len(name) > maxNameLength || slices.Contains(labels, "") || strings.ContainsFunc(name, isForeignToNames) {
		return Host{}, errBadHost
	}
	if isNumber(labels[len(labels)-1]) {
		return parseIPv4(labels)
	}
	return Host{Name: name}, nil
}

func asciiName(text string) (string, error) {
	text, err := url.PathUnescape(text)
	if err != nil || !utf8.ValidString(text) {
		return "", errBadHost
	}
	// Browsers accept underscores and stray hyphens, which idna.Lookup does not.
	profile := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	name, err := profile.ToASCII(text)
	return strings.TrimSuffix(name, "."), err
}

func isForeignToNames(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_.", r)
}

func isNumber(label string) bool {
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return strings.Trim(label, "0123456789") == ""
}

// parseIPv4 follows inet_aton: the last part fills all the bytes that are left.
func parseIPv4(parts []string) (Host, error) {
	var octets [4]byte
	if len(parts) > len(octets) {
		return Host{}, errBadHost
	}
	for i, part := range parts {
		width := 1
		if i == len(parts)-1 {
			width = len(octets) - i
		}
		value, err := parseNumber(part, 8*width)
		if err != nil {
			return Host{}, errBadHost
		}
		for at := i + width - 1; at >= i; at-- {
			octets[at] = byte(value & 0xff)
			value >>= 8
		}
	}
	return Host{Addr: netip.AddrFrom4(octets)}, nil
}

func parseNumber(part string, bits int) (uint64, error) {
	if hex, ok := strings.CutPrefix(part, "0x"); ok {
		return strconv.ParseUint("0"+hex, 16, bits)
	}
	if strings.HasPrefix(part, "0") {
		return strconv.ParseUint(part, 8, bits)
	}
	return strconv.ParseUint(part, 10, bits)
}

// String returns the name or the address, without brackets.
func (h Host) String() string {
	if h.Addr.IsValid() {
		return h.Addr.String()
	}
	return h.Name
}

// Within reports whether h is parent or a subdomain of it.
func (h Host) Within(parent Host) bool {
	return h == parent || parent.Name != "" && strings.HasSuffix(h.Name, "."+parent.Name)
}

var (
	metadataNames = []string{
		"metadata", "metadata.goog", "metadata.google.internal", "metadata.tencentyun.com",
		"instance-data", "instance-data.ec2.internal",
	}
	loopbackDomains = []string{"localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback"}
	privateDomains  = []string{"internal", "local", "home.arpa"}
)

// Class says where h leads as far as its spelling tells, with no look-up. A
// name that is Public here may still resolve to any address, so whoever dials
// must Classify what the resolver returns.
func (h Host) Class() Class {
	within := func(domain string) bool { return h.Within(Host{Name: domain}) }
	switch {
	case h.Name == "":
		return Classify(h.Addr)
	case slices.Contains(metadataNames, h.Name):
		return Metadata
	case slices.ContainsFunc(loopbackDomains, within):
		return Loopback
	case slices.ContainsFunc(privateDomains, within):
		return Private
	}
	return Public
}

// Site returns the registered domain of a name, under which hosts cost their owner nothing, or else the host itself.
func (h Host) Site() string {
	site, _ := publicsuffix.EffectiveTLDPlusOne(h.Name)
	return cmp.Or(site, h.String())
}
