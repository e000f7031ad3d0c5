package token

import (
	"iter"
	"strings"
)

// WindowTokens is the most tokens in a window. A segment holds half as many, so any two neighbours share a window.
const (
	WindowTokens  = 64
	segmentTokens = WindowTokens / 2
)

// A Stream is the tokens of a run of text, cut into segments: sentences, or even parts of a long one.
type Stream struct {
	IDs  []ID
	ends []int
}

// A Window is the segments of a stream from First up to, but not including, Limit.
type Window struct{ First, Limit int }

// StreamOf returns a stream whose one segment is ids.
func StreamOf(ids []ID) *Stream { return &Stream{IDs: ids, ends: []int{len(ids)}} }

// Append adds folded text to the stream and returns its segments.
func (s *Stream) Append(vocabulary *Vocabulary, folded string) Window {
	first := len(s.ends)
	for folded != "" {
		size := sentenceSize(folded)
		start := len(s.IDs)
		s.IDs = vocabulary.appendTokens(s.IDs, strings.TrimSuffix(folded[:size], "\n"))
		folded = folded[size:]
		length := len(s.IDs) - start
		parts := (length + segmentTokens - 1) / segmentTokens
		for part := 1; part <= parts; part++ {
			s.ends = append(s.ends, start+length*part/parts)
		}
	}
	return Window{first, len(s.ends)}
}

// sentenceSize returns the bytes up to the end of the first sentence or line.
func sentenceSize(text string) int {
	var previous rune
	for i, r := range text {
		switch {
		case r == '\n', r == ' ' && (previous == '.' || previous == '!' || previous == '?'):
			return i + 1
		case previous == '。' || previous == '।':
			return i
		}
		previous = r
	}
	return len(text)
}

// All returns every segment so far.
func (s *Stream) All() Window { return Window{0, len(s.ends)} }

// Bounds returns where a window starts and ends in IDs.
func (s *Stream) Bounds(w Window) (start, end int) {
	if w.First > 0 {
		start = s.ends[w.First-1]
	}
	return start, s.ends[w.Limit-1]
}

// Tokens returns the tokens of a window.
func (s *Stream) Tokens(w Window) []ID {
	start, end := s.Bounds(w)
	return s.IDs[start:end]
}

// Windows covers some segments with windows that overlap by at least a quarter of their greatest length.
func (s *Stream) Windows(within Window) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for first := within.First; first < within.Limit; {
			limit := first + 1
			for limit < within.Limit && len(s.Tokens(Window{first, limit + 1})) <= WindowTokens {
				limit++
			}
			if !yield(Window{first, limit}) || limit == within.Limit {
				return
			}
			next := limit - 1
			for next > first+1 && len(s.Tokens(Window{next, limit})) < WindowTokens/4 {
				next--
			}
			first = next
		}
	}
}
