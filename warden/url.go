package warden

import (
	"net"
	"path"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/internal/ascii"
)

// host is a destination in its one canonical spelling.
type host struct {
	name  string
	class address.Class
}

// parseHost reads a host, with or without a port.
func parseHost(text string) (host, bool) {
	if withoutPort, _, err := net.SplitHostPort(text); err == nil {
		text = withoutPort
	}
	parsed, err := address.ParseHost(text)
	if err != nil {
		return host{}, false
	}
	h := host{parsed.String(), parsed.Class()}
	// Public services resolve names such as 169-254-169-254.example.net to the address in them.
	if strings.Contains(strings.ReplaceAll(h.name, "-", "."), "169.254.169.254") {
		h.class = address.Metadata
	}
	return h, true
}

func inDomain(name, domain string) bool {
	return name == domain || strings.HasSuffix(name, "."+domain)
}

// isURL reports whether text starts with a scheme and "://", and is not a file's address.
func isURL(text string) bool {
	end := ascii.Skip(text, 0, func(c byte) bool { return ascii.IsAlnum(c) || c == '+' })
	return end > 1 && strings.HasPrefix(text[end:], "://") && !strings.EqualFold(text[:end], "file")
}

// authorities returns the host and port of a URL, whose scheme may be missing.
// Programs disagree on whether a backslash ends them, so there may be two.
func authorities(url string) []string {
	url = strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, strings.TrimSpace(url))
	if scheme, rest, found := strings.Cut(url, ":"); isURL(url) || found && oneOf("http|https", strings.ToLower(scheme)) {
		url = rest
	}
	url = strings.TrimLeft(url, `/\`)
	upTo := func(enders string) string {
		authority := url[:strings.IndexAny(url+"/", enders)]
		return authority[strings.LastIndexByte(authority, '@')+1:]
	}
	return slices.Compact([]string{upTo(`/?#\`), upTo("/?#")})
}

func canonicalURL(url string) string {
	scheme, rest, found := strings.Cut(strings.TrimSpace(url), "://")
	if !found {
		scheme, rest = "http", scheme
	}
	authority := authorities(url)[0]
	h, valid := parseHost(authority)
	if !valid {
		return ""
	}
	if at := strings.LastIndexByte(authority, ':'); at > strings.LastIndexByte(authority, ']') && !oneOf(":80|:443", authority[at:]) {
		h.name += authority[at:]
	}
	rest = rest[min(strings.IndexAny(rest+"/", "/?#"), len(rest)):]
	end := strings.IndexAny(rest+"?", "?#")
	cleaned := path.Clean("/" + unescaped(rest[:end]))
	if strings.HasSuffix(rest[:end], "/") && cleaned != "/" {
		cleaned += "/"
	}
	return strings.ToLower(scheme) + "://" + h.name + cleaned + rest[end:]
}
