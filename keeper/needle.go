package keeper

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// needle is one form of a value.
type needle struct {
	marker string
	// exact, if set, is the value as written, whose punctuation at both ends must go too.
	exact    string
	skeleton string
	// before and after count the bytes of the value that a fragment leaves out.
	before, after int
}

// maxRetired bounds the needles of values that have left the vault, since a site may renew a cookie with every reply.
const maxRetired = 1000

// with returns a scrubber for the entries' values. It keeps earlier ones,
// since a reply may still echo a secret that has just been removed.
func (s *scrubber) with(entries []entry) *scrubber {
	next := &scrubber{inUse: s.inUse}
	for _, e := range entries {
		marker := MarkerPrefix + e.Name + "]"
		for _, part := range e.parts() {
			switch {
			case len(skeletonOf(part)) < minSkeleton:
			case !isCommon(part):
				next.needles = slices.Concat(next.needles, needlesFor(part, marker), fragmentsOf(part, marker))
			case slices.Contains(s.inUse, e.Name):
				next.words = append(next.words, needle{marker: marker, exact: part})
				next.needles = append(next.needles, encodedNeedles(part, marker)...)
			}
		}
	}
	limit := len(next.needles) + maxRetired
	next.needles, next.words = distinct(append(next.needles, s.needles...)), distinct(append(next.words, s.words...))
	next.needles = next.needles[:min(len(next.needles), limit)]
	return next
}

func distinct(needles []needle) []needle {
	seen := map[needle]bool{}
	return slices.DeleteFunc(needles, func(n needle) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated || n.skeleton != "" && len(n.skeleton) < minSkeleton
	})
}

// parts returns the value, and the pieces of it that a server may take apart and echo alone.
func (e entry) parts() []string {
	value := e.value.Reveal()
	if e.Send == SendState {
		return e.state().Secrets()
	}
	parts := []string{value, e.totp.Reveal()}
	add := func(pair, separator string) {
		_, piece, _ := strings.Cut(pair, separator)
		parts = append(parts, piece)
	}
	switch {
	case e.Send == "basic":
		add(value, ":")
	case strings.HasPrefix(e.Send, "cookie"):
		for i, cookie := range strings.Split(value, ";") {
			if i == 0 && e.Send != "cookie" {
				cookie = "=" + cookie // Its name is in the binding.
			}
			add(cookie, "=")
		}
	case strings.HasPrefix(e.Send, "header:"):
		add(value, " ") // "Token abc"
	}
	return parts
}

var withoutEscapeStarts = strings.NewReplacer("%", "", `\`, "", "&", "")

func needlesFor(value, marker string) []needle {
	needles := append(encodedNeedles(value, marker), needle{marker: marker, exact: value, skeleton: skeletonOf(value)})
	// A value that has what looks like an escape reads differently once that is itself escaped.
	asJSON, _ := json.Marshal(value)
	forms := []string{url.QueryEscape(value), url.PathEscape(value), string(asJSON), withoutEscapeStarts.Replace(value)}
	for _, form := range append(forms, inOtherCharsets(value)...) {
		if skeleton := skeletonOf(form); skeleton != "" && skeleton != skeletonOf(value) {
			needles = append(needles, needle{marker: marker, skeleton: skeleton})
		}
	}
	return needles
}

// encodedNeedles find a value in hexadecimal and in base64.
func encodedNeedles(value, marker string) []needle {
	var needles []needle
	for _, form := range append(inCharsets(value), value) {
		needles = append(needles, needle{marker: marker, skeleton: hex.EncodeToString([]byte(form))})
		// Base64 depends on where the value starts in its group of three bytes. The
		// digits at each end that its neighbours share are left out.
		for before := range 3 {
			padded := append(make([]byte, before), form...)
			digits := base64.RawStdEncoding.EncodeToString(padded)[(before*8+5)/6 : len(padded)*8/6]
			needles = append(needles, needle{marker: marker, skeleton: skeletonOf(digits)})
		}
	}
	return needles
}

var otherCharsets = []encoding.Encoding{
	charmap.ISO8859_1, charmap.Windows1252,
	unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// inCharsets returns a value's bytes in each other character set that can spell it.
func inCharsets(value string) []string {
	var forms []string
	for _, charset := range otherCharsets {
		if form, err := charset.NewEncoder().String(value); err == nil {
			forms = append(forms, form)
		}
	}
	return forms
}

// inOtherCharsets returns what becomes of a value that is written in one character set and read in another.
func inOtherCharsets(value string) []string {
	written := append(inCharsets(value), value)
	forms := slices.Clone(written)
	for _, form := range written {
		asLatin1, _ := charmap.ISO8859_1.NewDecoder().String(form)
		asWindows, _ := charmap.Windows1252.NewDecoder().String(form)
		asUTF8, _ := unicode.UTF8.NewDecoder().String(form)
		forms = append(forms, asLatin1, asWindows, asUTF8)
	}
	// An encoder that cannot spell a letter drops it, or writes a question mark.
	return append(forms, strings.Map(func(r rune) rune { return min(r, 0x7f) }, value))
}

// shortestFragment is one less than the shortest value.
const shortestFragment = minValueLength - 1

// fragmentsOf finds a value that is quoted without its end, its start or both.
// Their bounds are fixed: if a match grew with each correct character, an agent
// that knew most of a value could guess the rest one character at a time.
func fragmentsOf(value, marker string) []needle {
	runes := []rune(value)
	var needles []needle
	for halves := range 3 { // of the cut that fall on the value's start
		for cut := len(runes) / 4; cut > 0; cut-- {
			start := cut * halves / 2
			end := len(runes) - cut + start
			fragment := string(runes[start:end])
			if skeleton := skeletonOf(fragment); len(skeleton) >= shortestFragment && !isCommon(fragment) {
				needles = append(needles, needle{marker, "", skeleton, len(string(runes[:start])), len(string(runes[end:]))})
				break
			}
		}
	}
	return needles
}
