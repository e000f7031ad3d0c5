package keeper

import (
	"io"
	"strings"
)

// ScrubbingWriter returns a writer that passes a stream on as Scrub would, also
// where a value is split between writes. It holds back only what may be the
// start of one, until the next write or Close.
func (k *Keeper) ScrubbingWriter(to io.Writer) io.WriteCloser {
	return &scrubbingWriter{keeper: k, to: to}
}

type scrubbingWriter struct {
	keeper *Keeper
	to     io.Writer
	held   string
}

// maxHeld is room for the longest value with every byte escaped twice over.
const maxHeld = 16 * MaxValueLength

func (w *scrubbingWriter) Write(data []byte) (int, error) {
	s := w.keeper.scrubber.Load()
	text := w.held + string(data)
	settled := max(s.settledLength(text), len(text)-maxHeld)
	var matches []match
	if s.finds(text) {
		matches = s.matches(text)
	}
	// A value that reaches into the unsettled part waits whole.
	for i := len(matches) - 1; i >= 0; i-- {
		if matches[i].end > settled {
			settled, matches = min(settled, matches[i].start), matches[:i]
		}
	}
	w.held = text[settled:]
	if settled == 0 {
		return len(data), nil
	}
	if _, err := io.WriteString(w.to, replace(text[:settled], matches)); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (w *scrubbingWriter) Close() error {
	rest := w.keeper.Scrub(w.held)
	if w.held = ""; rest == "" {
		return nil
	}
	_, err := io.WriteString(w.to, rest)
	return err
}

// byChance is the longest start of a value that ordinary lines often end with.
// One that short is not held at the end of a line, or every few lines of a log
// or an event stream would wait for the next.
const byChance = 3

// longestEscape is room for an escaped pair of surrogates, escaped again.
const longestEscape = 16

// settledLength returns how much of text cannot be the start of a value that goes on in the next write.
func (s *scrubber) settledLength(text string) int {
	if len(s.needles) == 0 {
		return len(text)
	}
	// An escape that is cut short reads as something else.
	settled := len(text)
	for at := max(len(text)-longestEscape, strings.LastIndexAny(text, " \n")+1, 0); at < settled; at++ {
		if isEscapeStart(text[at]) {
			settled = at
		}
	}
	whole := len(text)
	skeleton, longest := skeletonOf(text[:settled]), 0
	for _, n := range s.needles {
		longest = max(longest, overlap(skeleton, n.skeleton))
		if length := overlap(text, n.exact); length > 0 {
			whole = min(whole, len(text)-length)
		}
	}
	if longest == 0 || longest <= byChance && strings.TrimRight(text, " \n") != text {
		return min(settled, whole)
	}
	index := 0
	walkSkeleton(text[:settled], func(_ byte, start, _ int) {
		if index == len(skeleton)-longest {
			settled = start
		}
		index++
	})
	return min(settled, whole)
}

// overlap returns the length of the longest end of text that is a start of sought, short of all of it.
func overlap(text, sought string) int {
	for length := min(len(text), len(sought)-1); length > 0; length-- {
		if strings.HasSuffix(text, sought[:length]) {
			return length
		}
	}
	return 0
}
