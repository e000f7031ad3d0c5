package keeper

import (
	"io"
	"strings"
)

// ScrubbingWriter returns a writer that passes a stream on as ScrubEcho would, also
// where a value is split between writes. It holds back only what may be the
// start of one, until the next write or Close.
func (k *Keeper) ScrubbingWriter(to io.Writer) io.WriteCloser {
	return &scrubbingWriter{keeper: k, to: to}
}

type scrubbingWriter struct {
	keeper *Keeper
	to     io.Writer
	// held is the end of the stream, which may start a value. Its first bytes may be sent already.
	held string
	sent int
}

// reach is how far back the start of a value can lie, with every byte escaped twice over.
func (s *scrubber) reach() int {
	const mostPerByte = 16
	longest := longestCommon
	for _, n := range s.needles {
		longest = max(longest, len(n.exact))
	}
	return mostPerByte * longest
}

func (w *scrubbingWriter) Write(data []byte) (int, error) {
	s := w.keeper.echoScrubber()
	text := w.held + string(data)
	tail := max(len(text)-s.reach(), 0)
	keepFrom, byChance := s.unsettled(text[tail:])
	keepFrom += tail
	matches := s.matches(text)
	// A value that reaches into the unsettled part waits whole.
	for i := len(matches) - 1; i >= 0; i-- {
		if matches[i].end > keepFrom {
			keepFrom, matches, byChance = min(keepFrom, matches[i].start), matches[:i], false
		}
	}
	sendTo := max(keepFrom, w.sent)
	if byChance {
		sendTo = len(text)
	}
	err := w.send(text[:sendTo], matches)
	w.held, w.sent = text[keepFrom:], sendTo-keepFrom
	if err != nil {
		return 0, err
	}
	return len(data), nil
}

func (w *scrubbingWriter) Close() error {
	err := w.send(w.held, w.keeper.echoScrubber().matches(w.held))
	w.held, w.sent = "", 0
	return err
}

func (w *scrubbingWriter) send(text string, matches []match) (err error) {
	for i := range matches {
		matches[i].extent = extent{max(matches[i].start-w.sent, 0), max(matches[i].end-w.sent, 0)}
	}
	if len(text) > w.sent {
		_, err = io.WriteString(w.to, replace(text[w.sent:], matches))
	}
	return err
}

// longestByChance is the longest start of a value that ordinary lines often end
// with. One that short is sent at the end of a line, or every few lines of a log
// or an event stream would wait for the next. The rest of the value still goes.
const longestByChance = 3

// unsettled returns where the end of text begins that may start a value, and whether that is likely chance.
func (s *scrubber) unsettled(text string) (from int, byChance bool) {
	whole := text[:openEscape(text)]
	skeleton := skeletonOf(whole)
	longest, longestExact := 0, 0
	for _, n := range s.needles {
		longest, longestExact = max(longest, overlap(skeleton, n.skeleton)), max(longestExact, overlap(text, n.exact))
	}
	for _, word := range s.words { // A whole word waits too, since it may start a longer one.
		longestExact = max(longestExact, overlap(text, word.exact+" "))
	}
	from = min(len(whole), len(text)-longestExact)
	if longest > 0 {
		index := 0
		walkSkeleton(whole, func(_ byte, start, _ int) {
			if index == len(skeleton)-longest {
				from = min(from, start)
			}
			index++
		})
	}
	return from, longest <= longestByChance && longestExact == 0 && strings.TrimRight(text, " \n") != text
}

// longestEscape is room for the second half of a pair of surrogates, escaped twice.
const longestEscape = 10

// openEscape returns the start of the first escape that may go on past the end of text, or else its length.
func openEscape(text string) int {
	near := max(len(text)-longestEscape, strings.LastIndexAny(text, " \n")+1)
	for i := 0; i < len(text); {
		end := i + 1
		if isEscapeStart(text[i]) {
			if _, end = unescapeAt(text, i); end > near {
				return i
			}
		}
		i = end
	}
	return len(text)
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
