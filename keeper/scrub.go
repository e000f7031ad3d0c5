package keeper

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MarkerPrefix starts what takes a value's place: "[picket: redacted NAME]".
const MarkerPrefix = "[picket: redacted "

// Scrub replaces every value of the vault in text with a marker: plain, in base64
// or hexadecimal, and with percent, JSON or HTML escapes. Call Refresh first.
func (k *Keeper) Scrub(text string) string { return k.scrubber.Load().scrub(text) }

// ScrubEcho is Scrub for what a secret's own upstream sends back.
func (k *Keeper) ScrubEcho(text string) string { return k.echoScrubber().scrub(text) }

func (k *Keeper) echoScrubber() *scrubber {
	s := *k.scrubber.Load()
	s.echo = true
	return &s
}

// Markers returns what Scrub can put in a value's place.
func (k *Keeper) Markers() (markers []string) {
	s := k.scrubber.Load()
	for _, n := range slices.Concat(s.needles, s.words) {
		if !slices.Contains(markers, n.marker) {
			markers = append(markers, n.marker)
		}
	}
	return markers
}

// Carries reports whether Scrub would find anything in text.
func (k *Keeper) Carries(text string) bool { return k.scrubber.Load().finds(text) }

// ScrubJSON is Scrub for text that holds JSON, which stays valid.
func (k *Keeper) ScrubJSON(data []byte) []byte {
	s := k.scrubber.Load()
	if len(s.needles) == 0 || len(s.words) == 0 && !s.finds(string(data)) {
		return data
	}
	scrubbed := make([]byte, 0, len(data))
	for rest := string(data); rest != ""; {
		token := rest[:jsonTokenLength(rest)]
		rest = rest[len(token):]
		text := token
		_ = json.Unmarshal([]byte(token), &text) // Anything but a string stays as it is written.
		if clean := s.scrub(text); clean != text {
			quoted, _ := json.Marshal(clean)
			token = string(quoted)
		}
		scrubbed = append(scrubbed, token...)
	}
	return scrubbed
}

// jsonTokenLength returns the length of the string, punctuation mark or other run that starts text.
func jsonTokenLength(text string) int {
	if text[0] != '"' {
		if end := strings.IndexAny(text, "\"{}[],:\n"); end >= 0 {
			return max(end, 1)
		}
		return len(text)
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// scrubber finds values. It is never changed, only replaced.
type scrubber struct {
	needles []needle
	// words are the common values of the secrets named in inUse.
	words []needle
	inUse []string
	// echo says that the text comes from whoever was given the values.
	echo bool
}

func (s *scrubber) finds(text string) bool {
	if len(s.needles) == 0 {
		return false
	}
	skeleton := skeletonOf(text)
	return len(s.wordMatches(text)) > 0 || slices.ContainsFunc(s.needles, func(n needle) bool {
		return strings.Contains(skeleton, n.skeleton) || n.exact != "" && strings.Contains(text, n.exact)
	})
}

type match struct {
	extent
	needle
}

func (s *scrubber) scrub(text string) string {
	if matches := s.matches(text); len(matches) > 0 {
		return replace(text, matches)
	}
	return text
}

// matches returns where the values are in text, in order. They may overlap.
func (s *scrubber) matches(text string) []match {
	if !s.finds(text) {
		return nil
	}
	skeleton := skeletonOf(text)
	exact := s.wordMatches(text)
	var inSkeleton []match
	for _, n := range s.needles {
		exact = appendOccurrences(exact, text, n.exact, n)
		inSkeleton = appendOccurrences(inSkeleton, skeleton, n.skeleton, n)
	}
	places := make(map[int]extent, 2*len(inSkeleton))
	wanted := make([]bool, len(skeleton))
	for _, m := range inSkeleton {
		wanted[m.start], wanted[m.end-1] = true, true
	}
	index := 0
	walkSkeleton(text, func(_ byte, start, end int) {
		if wanted[index] {
			places[index] = extent{start, end}
		}
		index++
	})
	for _, m := range inSkeleton {
		m.extent = extent{places[m.start].start, places[m.end-1].end}
		exact = append(exact, m.widened(text))
	}
	slices.SortFunc(exact, func(a, b match) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return exact
}

// widened takes in what adjoins a fragment and may be more of its value, whether it is or not.
func (m match) widened(text string) match {
	inToken := func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune("\"'`<>()[]{},;\\", r) }
	start, end := m.start-m.before, m.end+m.after
	for m.start > start {
		r, size := utf8.DecodeLastRuneInString(text[:m.start])
		if size == 0 || !inToken(r) {
			break
		}
		m.start -= size
	}
	for m.end < end {
		r, size := utf8.DecodeRuneInString(text[m.end:])
		if size == 0 || !inToken(r) {
			break
		}
		m.end += size
	}
	return m
}

func appendOccurrences(matches []match, text, sought string, n needle) []match {
	for from := 0; sought != ""; {
		at := strings.Index(text[from:], sought)
		if at < 0 {
			break
		}
		from += at + len(sought)
		matches = append(matches, match{extent{from - len(sought), from}, n})
	}
	return matches
}

func replace(text string, matches []match) string {
	var clean strings.Builder
	done := 0
	for _, m := range matches {
		if m.start >= done {
			clean.WriteString(text[done:m.start] + m.marker)
		}
		done = max(done, m.end)
	}
	return clean.String() + text[done:]
}

// CheckURL refuses an address in which Scrub would find anything.
func (k *Keeper) CheckURL(address string) error {
	if k.Carries(address) {
		return errSecretInURL
	}
	return nil
}
