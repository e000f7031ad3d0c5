package sight

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"picket/internal/page"
)

// longestWord is where an unbroken word is cut, so that a part of it can be
// hidden. A wide character counts as several letters.
const (
	longestWord = 24
	wideLetters = 6
)

// word is a stretch of a run that is judged as one.
type word struct {
	run        *node
	start, end int    // bytes of the run's text
	units      [2]int // the same in UTF-16, as the DOM counts
	boxes      []box  // one for each line that it is on
	sight      page.Sight

	camouflaged bool // its ink shows, but on a busy pattern

	batch        int     // words of one batch can lose their ink together
	tried        []point // the scroll offsets at which the pixel check has looked for it
	hadClearView bool    // in one of those
}

func (w *word) text() string { return w.run.text[w.start:w.end] }

// whole returns a run, without the white space at its ends, as one word.
func (n *node) whole() *word {
	end := len(strings.TrimRightFunc(n.text, unicode.IsSpace))
	start := end - len(strings.TrimLeftFunc(n.text[:end], unicode.IsSpace))
	first := countUnits(n.text[:start])
	return &word{run: n, start: start, end: end, units: [2]int{first, first + countUnits(n.text[start:end])}}
}

func countUnits(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// split divides a run into words, each with the run's sight.
func (n *node) split() []*word {
	if n.words == nil {
		n.words = n.whole().divide(longestWord)
	}
	return n.words
}

// divide cuts w at white space, and wherever a part has taken the given room.
func (w *word) divide(longest int) []*word {
	var parts []*word
	var current *word
	units, length := w.units[0], 0
	for i, r := range w.text() {
		if unicode.IsSpace(r) || length >= longest && takesRoom(r) {
			current, length = nil, 0
		}
		if current == nil && !unicode.IsSpace(r) {
			current = &word{run: w.run, start: w.start + i, units: [2]int{units, units}, sight: w.run.sight}
			parts = append(parts, current)
		}
		units += utf16.RuneLen(r)
		if current != nil {
			current.end, current.units[1] = w.start+i+utf8.RuneLen(r), units
			length += room(r)
		}
	}
	return parts
}

// takesRoom reports whether a character moves the pen, and is not a mark on another.
func takesRoom(r rune) bool { return r < 0x80 || !unicode.In(r, unicode.M, unicode.Cf, unicode.Sk) }

func room(r rune) int {
	switch {
	case !takesRoom(r):
		return 0
	case r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return wideLetters
	}
	return 1
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// count returns how many characters of the word take room, and how many of those are letters or digits.
func (w *word) count() (characters, letters int) {
	for _, r := range w.text() {
		if takesRoom(r) {
			characters++
		}
		if isLetterOrDigit(r) {
			letters++
		}
	}
	return characters, letters
}

// tooSmall reports whether the word's box is too low or too narrow for its
// letters, however that came about.
func (w *word) tooSmall() bool {
	if w.run.css.scrollDriven {
		return false
	}
	characters, letters := w.count()
	var longest, highest float64
	for _, b := range w.boxes {
		along, across := b.Width(), b.Height()
		if !w.run.css.level() {
			along, across = max(along, across), max(along, across)
		}
		longest, highest = longest+along, max(highest, across)
	}
	return letters > 0 && (highest < page.MinFontSize || longest < float64(characters)*page.MinFontSize/4)
}

// measureWords fills in the boxes of words, in the top window as it is scrolled now.
func (s *measurement) measureWords(ctx context.Context, words []*word) error {
	byFrame := map[*frame][]*word{}
	for _, w := range words {
		if w.run.pseudo() != "" {
			w.boxes = w.run.parent.estimate(w)
		} else {
			byFrame[w.run.frame] = append(byFrame[w.run.frame], w)
		}
	}
	for f, own := range byFrame {
		found, err := f.boxesOf(ctx, own)
		if err != nil {
			return err
		}
		for i, w := range own {
			w.boxes = found[i]
		}
	}
	return nil
}

func (f *frame) boxesOf(ctx context.Context, words []*word) ([][]box, error) {
	spans := make([]int, 0, 3*len(words))
	for _, w := range words {
		spans = append(spans, w.run.number, w.units[0], w.units[1])
	}
	measured, err := f.script.measure(ctx, "text", spans)
	if err != nil {
		return nil, err
	}
	found := make([][]box, len(words))
	for i := range found {
		for range int(measured.next()) {
			found[i] = append(found[i], f.place(measured.box()))
		}
		found[i] = slices.DeleteFunc(found[i], box.Empty)
		if run := words[i].run; run.space.cut > 0 && !run.css.tight() {
			found[i] = withoutTruncated(found[i])
		}
	}
	return found, nil
}

// withoutTruncated drops the second box that a line has when an ellipsis cuts it short.
func withoutTruncated(lines []box) []box {
	kept := lines[:0]
	for _, line := range lines {
		if last := len(kept) - 1; last >= 0 && kept[last].Min == line.Min && kept[last].Max[y] == line.Max[y] && kept[last].Max[x] != line.Max[x] {
			kept[last] = bounds(kept[last], line)
		} else {
			kept = append(kept, line)
		}
	}
	return kept
}
