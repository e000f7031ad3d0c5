package keeper

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// needle is one form of a value.
type needle struct {
	marker string
	// exact, if set, is the value as written, whose punctuation at both ends must go too.
	exact    string
	skeleton string
}

// with returns a scrubber that also finds the entries' values. It forgets none,
// since a reply may still echo a secret that has just been removed.
func (s *scrubber) with(entries []entry) *scrubber {
	needles := slices.Clone(s.needles)
	for _, e := range entries {
		for _, part := range e.parts() {
			if !slices.ContainsFunc(needles, func(n needle) bool { return n.exact == part }) {
				needles = append(needles, needlesFor(part, MarkerPrefix+e.Name+"]")...)
			}
		}
	}
	return &scrubber{slices.DeleteFunc(needles, func(n needle) bool { return len(n.skeleton) < minSkeleton })}
}

// parts returns the value, and the pieces of it that a server may take apart and echo alone.
func (e entry) parts() []string {
	value := e.value.Reveal()
	parts := []string{value}
	// A short piece is more likely "theme=light" than a secret.
	add := func(pair, separator string, shortest int) {
		if _, piece, found := strings.Cut(pair, separator); found && len(piece) >= shortest {
			parts = append(parts, piece)
		}
	}
	switch {
	case e.Send == "basic":
		add(value, ":", minValueLength)
	case e.Send == "cookie":
		for cookie := range strings.SplitSeq(value, ";") {
			add(cookie, "=", 12)
		}
	case strings.HasPrefix(e.Send, "header:"):
		add(value, " ", minValueLength) // "Token abc"
	}
	return parts
}

var withoutEscapeStarts = strings.NewReplacer("%", "", `\`, "", "&", "")

func needlesFor(value, marker string) []needle {
	needles := []needle{
		{marker, value, skeletonOf(value)},
		{marker: marker, skeleton: hex.EncodeToString([]byte(value))},
	}
	// A value that has what looks like an escape reads differently once that is itself escaped.
	asJSON, _ := json.Marshal(value)
	for _, form := range []string{url.QueryEscape(value), url.PathEscape(value), string(asJSON), withoutEscapeStarts.Replace(value)} {
		if skeleton := skeletonOf(form); skeleton != needles[0].skeleton {
			needles = append(needles, needle{marker: marker, skeleton: skeleton})
		}
	}
	// Base64 depends on where the value starts in its group of three bytes. The
	// digits at each end that its neighbours share are left out.
	for before := range 3 {
		padded := append(make([]byte, before), value...)
		digits := base64.RawStdEncoding.EncodeToString(padded)[(before*8+5)/6 : len(padded)*8/6]
		needles = append(needles, needle{marker: marker, skeleton: skeletonOf(digits)})
	}
	return needles
}
