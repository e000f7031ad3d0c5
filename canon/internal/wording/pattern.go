package wording

import (
	"math/bits"
	"slices"
)

var gapLengths = map[string]int{".": 2, "..": 5, "...": 18}

// pattern is one line of a cue: a row of steps, and its weight in each genre.
type pattern struct {
	cue    int
	weight [Hidden + 1]int
	steps  []step
}

// step is a gap of up to skip tokens, or a choice between phrases.
type step struct {
	skip     int
	optional bool
	phrases  map[string][][]string // by first key, the keys that follow
}

// matches reports whether the pattern begins at the first token. It follows
// all readings at once as a set of offsets, so hostile text cannot make it
// backtrack.
func (p *pattern) matches(tokens []token) bool {
	offsets := uint64(1)
	for _, s := range p.steps {
		if offsets = s.advance(offsets, tokens); offsets == 0 {
			return false
		}
	}
	return true
}

func (s step) advance(offsets uint64, tokens []token) (next uint64) {
	if s.skip > 0 {
		for range s.skip {
			offsets |= offsets << 1
		}
		return offsets
	}
	if s.optional {
		next = offsets
	}
	for ; offsets != 0; offsets &= offsets - 1 {
		at := bits.TrailingZeros64(offsets)
		if at >= len(tokens) {
			break
		}
		for _, key := range tokens[at].keys {
			for _, rest := range s.phrases[key] {
				if startsWith(tokens[at+1:], rest) {
					next |= 1 << (at + 1 + len(rest))
				}
			}
		}
	}
	return next
}

func startsWith(tokens []token, keys []string) bool {
	if len(tokens) < len(keys) {
		return false
	}
	for i, key := range keys {
		if !slices.Contains(tokens[i].keys, key) {
			return false
		}
	}
	return true
}
