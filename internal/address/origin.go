package address

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"
)

var (
	defaultPorts     = map[string]string{"http": "80", "https": "443"}
	handshakeSchemes = map[string]string{"ws": "http", "wss": "https"}
)

// Origin returns a URL's scheme://host[:port] in its one spelling, with no
// default port. A WebSocket has the origin of its handshake. It is empty for
// any other scheme, and for a host or port that is not valid.
func Origin(target *url.URL) string {
	scheme := cmp.Or(handshakeSchemes[target.Scheme], target.Scheme)
	host, errHost := ParseHost(target.Hostname())
	port, errPort := strconv.ParseUint(cmp.Or(target.Port(), defaultPorts[scheme]), 10, 16)
	if errHost != nil || errPort != nil || defaultPorts[scheme] == "" {
		return ""
	}
	authority := net.JoinHostPort(host.String(), strconv.FormatUint(port, 10))
	return scheme + "://" + strings.TrimSuffix(authority, ":"+defaultPorts[scheme])
}

// OriginOf is Origin for an address as text.
func OriginOf(text string) string {
	target, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return Origin(target)
}

// SiteOf returns the Site of an address's host, or "".
func SiteOf(text string) string {
	target, err := url.Parse(text)
	if err != nil {
		return ""
	}
	host, _ := ParseHost(target.Hostname())
	return host.Site()
}
