package scan

import (
	"net/netip"
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

func (s *scanner) mac(c candidate) (Span, bool) {
	for _, pattern := range [...]string{"HH:HH:HH:HH:HH:HH", "HH-HH-HH-HH-HH-HH", "HHHH.HHHH.HHHH"} {
		end, ok := s.fits(c.start, pattern)
		if !ok {
			continue
		}
		// A fingerprint is a longer run of the same pairs.
		continuesLeft := ascii.At(s.text, c.start-1) == ':' && s.before(c.start).size() == 2 && ascii.IsHex(ascii.At(s.text, c.start-2))
		continuesRight := ascii.At(s.text, end) == ':' && ascii.IsHex(ascii.At(s.text, end+1))
		digits := compact(s.text[c.start:end])
		namesNoDevice := strings.Trim(digits, "0") == "" || strings.Trim(digits, "F") == ""
		isNumber := ascii.All(digits, ascii.IsDigit) && pattern[2] != ':'
		return Span{c.start, end, MAC}, !continuesLeft && !continuesRight && !namesNoDevice && !isNumber
	}
	return Span{}, false
}

func (s *scanner) ipv6(c candidate) (Span, bool) {
	const longest = len("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255")
	inAddress := func(c byte) bool { return ascii.IsHex(c) || c == ':' || c == '.' }
	end := ascii.Skip(ascii.Window(s.text, c.start, longest+1), c.start, inAddress)
	text := strings.TrimRight(s.text[c.start:end], ".")
	if !strings.HasSuffix(text, "::") {
		text = strings.TrimSuffix(text, ":")
	}
	// Slices (a[1::2]) and scopes (A::B) parse as addresses too.
	if strings.Count(text, ":") < 2 || strings.IndexByte(text, ':') != 4 || ascii.Count(text, ascii.IsDigit) == 0 {
		return Span{}, false
	}
	address, err := netip.ParseAddr(text)
	end = c.start + len(text)
	return Span{c.start, end, IP}, err == nil && s.endsCleanly(end) && s.identifiesHost(address, c.start, end)
}

func (s *scanner) ipv4(c candidate) (Span, bool) {
	inAddress := func(c byte) bool { return ascii.IsDigit(c) || c == '.' }
	end := ascii.Skip(ascii.Window(s.text, c.start, len("255.255.255.255.")), c.start, inAddress)
	text := strings.TrimRight(s.text[c.start:end], ".")
	if strings.Count(text, ".") != 3 {
		return Span{}, false
	}
	address, err := netip.ParseAddr(text)
	end = c.start + len(text)
	next := ascii.At(s.text, end)
	isRange := next == '-' && strings.Count(ascii.Window(s.text, end, 16)[end:], ".") >= 3
	if err != nil || !s.endsCleanly(end) && !isRange || s.isVersion(c, text) {
		return Span{}, false
	}
	return Span{c.start, end, IP}, s.identifiesHost(address, c.start, end)
}

// isVersion reports whether four dotted numbers are a version, a section or an object identifier.
func (s *scanner) isVersion(c candidate, text string) bool {
	if c.label.Has(lexicon.VersionCue) || strings.HasSuffix(s.text[:c.start], "==") {
		return true
	}
	if before := s.before(c.start); s.inSlug(c.start) && (before.capitalised() || s.text[c.start-1] != '/') {
		return !c.label.Has(lexicon.IPCue)
	}
	isSmall := text[1] == '.' && text[3] == '.' && (len(text) <= len("1.2.3.44") || s.code.contains(c.start))
	return isSmall && !c.label.Has(lexicon.IPCue)
}

// identifiesHost reports whether an address can be someone's. Loopback, masks
// and the names of whole networks cannot, nor can a program's private defaults.
func (s *scanner) identifiesHost(address netip.Addr, start, end int) bool {
	text := s.text[start:end]
	if address.IsLoopback() || address.IsMulticast() || strings.HasPrefix(text, "0.") || strings.HasPrefix(text, "255.") ||
		strings.HasSuffix(text, ".0.0") || strings.HasSuffix(text, "::") || strings.HasSuffix(text, ".0") && ascii.At(s.text, end) == '/' {
		return false
	}
	return !s.code.contains(start) || !isReserved(address)
}

func isReserved(address netip.Addr) bool {
	text := address.String()
	for _, documentation := range [...]string{"192.0.2.", "198.51.100.", "203.0.113.", "2001:db8:", "1.2.3.4"} {
		if strings.HasPrefix(text, documentation) {
			return true
		}
	}
	return address.IsPrivate() || address.IsLinkLocalUnicast()
}
