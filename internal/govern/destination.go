package govern

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"picket/internal/address"
	"picket/internal/ascii"
)

// destination is where an address leads.
type destination struct {
	// text is the address as it was written, with or without a scheme.
	text string
	// origin is empty if the host cannot be told, and then nothing frees the address but an answer.
	origin string
	host   address.Host
	port   string // only if it is written
}

func destinationOf(text string) destination {
	d := destination{text: strings.TrimSpace(text)}
	scheme, rest, hasScheme := strings.Cut(d.text, "://")
	if !hasScheme {
		rest = scheme
	}
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "ws") {
		scheme = "https"
	}
	// Programs disagree on whether a backslash ends the host, so url.Parse refusing it is right.
	target, err := url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")])
	if err != nil {
		return d
	}
	if d.host, err = address.ParseHost(target.Hostname()); err == nil {
		d.origin, d.port = address.Origin(target), target.Port()
	}
	return d
}

// link is the address as it is compared with those that were shown: exactly, but
// for a scheme that the text left out, and the slash after a bare host.
func (d destination) link() string {
	rest := strings.TrimPrefix(strings.TrimPrefix(d.text, "https://"), "http://")
	if strings.IndexByte(rest, '/') == len(rest)-1 {
		return strings.TrimSuffix(rest, "/")
	}
	return rest
}

// hostName is the host, with and without "www." alike.
func (d destination) hostName() string { return strings.TrimPrefix(d.host.String(), "www.") }

// name is what a request names by this address: the host, on one port if it gives one.
func (d destination) name() string {
	if d.port == "" {
		return d.hostName()
	}
	return net.JoinHostPort(d.hostName(), d.port)
}

// site is the registered domain, under which hosts cost an attacker nothing.
func (d destination) site() string {
	site, _ := publicsuffix.EffectiveTLDPlusOne(d.host.Name)
	return cmp.Or(site, d.host.String())
}

// mentions are the destinations that a text holds.
type mentions struct {
	addresses []string
	// accounts are mail addresses and @names, in lower case.
	accounts []string
}

// findMentions finds what a reader could follow: URLs, bare hosts, mail addresses and @names.
func findMentions(text string) (m mentions) {
	isBreak := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("<>\"`|“”„‘«»‹›「」『』（）【】《》，、。；：！？…—•→", r)
	}
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		for strings.ContainsAny(word, ".@:") {
			end := strings.Index(word, "://")
			if end < 0 {
				m.addBare(word)
				break
			}
			start := len(strings.TrimRightFunc(word[:end], func(r rune) bool { return r <= unicode.MaxASCII && ascii.IsAlnum(byte(r)) }))
			m.addBare(word[:start])
			end += linkLength(word[end:])
			link := strings.TrimRight(word[start:end], ".,;:!?*'")
			m.addresses = append(m.addresses, markupEscapes.Replace(link))
			word = word[end:]
		}
	}
	return m
}

var markupEscapes = strings.NewReplacer(`\(`, "(", `\)`, ")", `\_`, "_", "&amp;", "&")

// linkLength ends a link at a bracket that closes one from before it.
func linkLength(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}

func (m *mentions) addBare(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("()[]{},;'’", r) }) {
		word = strings.TrimLeft(strings.TrimRight(word, ".:!?*_~"), "/*_~")
		name, domain, isAccount := strings.Cut(strings.TrimPrefix(word, "mailto:"), "@")
		switch {
		case isAccount && !strings.Contains(name, "/") && (strings.Contains(domain, ".") || name == "" && domain != ""):
			m.accounts = append(m.accounts, strings.ToLower(name+"@"+domain))
		case isBareAddress(word):
			m.addresses = append(m.addresses, word)
		default:
			m.addEnclosed(word)
		}
	}
}

// addEnclosed finds the hosts within a word, as in "Link:example.com" or in a script that has no spaces.
func (m *mentions) addEnclosed(word string) {
	if at := strings.IndexAny(word, ":="); at >= 0 && isBareAddress(word[at+1:]) {
		m.addresses = append(m.addresses, word[at+1:])
		return
	}
	for part := range strings.FieldsFuncSeq(word, isOutsideHosts) {
		if part = strings.TrimRight(part, ".:!?"); part != word && isBareAddress(part) {
			m.addresses = append(m.addresses, part)
		}
	}
}

func isOutsideHosts(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Symbol, unicode.Punct)
}

// fileEndings are top-level domains too. Alone, such a word is far more often a file.
var fileEndings = strings.Fields("md py sh rs pl cc ml so tf pm ps mk am in ac zip mov java")

// reservedDomains are not on the public list.
var reservedDomains = strings.Fields("example test invalid localhost local internal lan corp onion")

func isBareAddress(word string) bool {
	authority := word[:strings.IndexAny(word+"/", "/?#")]
	name, port, hasPort := strings.Cut(strings.ToLower(authority), ":")
	if hasPort && (port == "" || !ascii.All(port, ascii.IsDigit)) {
		return false
	}
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 {
		return name == "localhost"
	}
	ending := name[dot+1:]
	if ending != "" && ascii.All(ending, ascii.IsDigit) {
		return net.ParseIP(name) != nil
	}
	if slices.Contains(fileEndings, ending) && authority == word && !strings.HasPrefix(name, "www.") {
		return false
	}
	_, isPublic := publicsuffix.PublicSuffix(ending)
	return (isPublic || slices.Contains(reservedDomains, ending)) && destinationOf(word).origin != ""
}
