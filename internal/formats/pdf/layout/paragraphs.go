package layout

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// block is a paragraph, a heading, an item, some code or a table.
type block struct {
	lines []textLine
	table *table

	marker    string // that opens it, if it is an item of a list
	level     int    // of a heading, by its tag
	depth     int    // of an item, by its tags
	isAside   bool   // it runs across the page, as a watermark does
	opensFlow bool   // it is the first of a column, and may go on from the last
}

// textLine is a line and its text.
type textLine struct {
	line
	text       text
	plain      string
	bold, code bool
	room       float64 // left at its end, in ems
	width      float64 // of its column, likewise
}

func textLinesOf(lines []line, margin float64) []textLine {
	result := make([]textLine, len(lines))
	for i, l := range lines {
		t := l.text()
		result[i] = textLine{l, t, t.plain(), t.is(Bold), t.is(Monospace), (margin - l.box.Right()) / l.size, (margin - l.box.Left()) / l.size}
	}
	return result
}

func endsSentence(plain string) bool {
	return strings.ContainsRune(".!?:。！？：؟", lastRune(strings.TrimRight(plain, `"'”’)」』 `)))
}

// runsInto reports whether a sentence plainly goes on from one line to the next.
func (l *textLine) runsInto(next *textLine) bool {
	return unicode.IsLower(firstRune(next.plain)) && !endsSentence(l.plain)
}

// isFull reports whether the first word of the next line would not have fitted on this one.
func (l *textLine) isFull(next *textLine) bool {
	word, _, _ := strings.Cut(next.plain, " ")
	needed := 0.55 * float64(utf8.RuneCountInString(word))
	if isUnspaced(firstRune(word)) {
		needed = 2
	}
	return l.room < needed+1 && l.width > 8
}

// findPitch sets the usual distance, in ems, from one line of a paragraph to the next.
func (p *plane) findPitch() {
	const usual = 1.25
	pitches := map[float64]int{}
	above := map[int]*fragment{} // the last long fragment at each left edge
	for _, l := range linesOf(p.fragments) {
		for _, f := range l.fragments {
			edge := int(math.Round(f.box.Left() / 4))
			if last := above[edge]; last != nil && last.size == f.size && last.box.Width() > 10*f.size && !endsSentence(last.text.plain()) {
				if pitch := (f.baseline - last.baseline) / f.size; pitch > 0.8 && pitch < 2.6 && !unicode.IsUpper(firstRune(f.text.plain())) && !marker.MatchString(f.text.plain()) {
					pitches[-math.Round(pitch*20)/20]++ // negative, so that the tightest wins a tie
				}
			}
			above[edge] = f
		}
	}
	p.pitch = cmp.Or(-commonest(pitches), usual)
}

func (p *plane) paragraphs(lines []line, margin float64) (blocks []*block) {
	var open *block
	var readings []*block
	all := textLinesOf(lines, margin)
	for i, l := range all {
		if i+1 < len(all) && l.isReadingOf(&all[i+1]) {
			readings = append(readings, &block{lines: []textLine{l}, isAside: true})
			continue
		}
		if t := l.fragments[0].table; t != nil {
			blocks, open = append(blocks, &block{table: t}), nil
			continue
		}
		if open == nil || !p.continues(open, &l) {
			open = &block{}
			if blocks = append(blocks, open); !l.code && hasWords(l.plain, 1) || strings.ContainsRune(bullets, firstRune(l.plain)) {
				open.marker = marker.FindString(l.plain)
			}
		}
		open.lines = append(open.lines, l)
	}
	return append(blocks, readings...)
}

// isReadingOf reports whether a line is the small kana that are set over Japanese, and must not part its lines.
func (l *textLine) isReadingOf(next *textLine) bool {
	return l.size < 0.65*next.size && next.baseline-l.baseline < 1.4*next.size && unicode.In(firstRune(l.plain), unicode.Hiragana, unicode.Katakana)
}

// continues reports whether next belongs to the block above it.
func (p *plane) continues(b *block, next *textLine) bool {
	first, last := &b.lines[0], &b.lines[len(b.lines)-1]
	drop, indent := (next.baseline-last.baseline)/next.size, (next.box.Left()-last.box.Left())/next.size
	runsOn, full := last.runsInto(next), last.isFull(next)
	switch {
	case b.isCode():
		return next.code && drop < 2.6*p.pitch
	case isEntry(last.plain):
		return false
	case drop > 1.17*p.pitch && (drop > 1.5 || !runsOn && !last.bold):
		return false
	case next.code:
		return full && indent < 0.5 && !endsSentence(last.plain)
	case math.Abs(last.size-next.size) > 0.08*next.size && (!last.code || !runsOn), last.bold != next.bold && (!full || !runsOn):
		return false
	case startsItem(next.plain, b.marker != "" && next.box.Left() < first.box.Left()+next.size/2 || !full || endsSentence(last.plain)):
		return false
	case b.marker != "":
		return next.box.Left() > first.box.Left()+0.3*next.size && (full || runsOn) || full && !endsSentence(last.plain)
	case math.Abs(last.box.Middle(0)-next.box.Middle(0)) < 0.3*next.size && math.Abs(indent) > 0.8: // centred
		return !endsSentence(last.plain)
	case indent > 0.8:
		return full && !endsSentence(last.plain) || runsOn && last.room < 0.3*last.width
	case indent < -0.8:
		return full && (len(b.lines) == 1 || runsOn) || runsOn && len(b.lines) == 1
	}
	return full || !endsSentence(last.plain) || last.room < 0.25*last.width
}

// isEntry reports whether a line ends in dots that lead to a page number, as in a table of contents.
func isEntry(plain string) bool {
	return strings.Contains(plain[max(0, len(plain)-24):], " … ") && (unicode.IsDigit(lastRune(plain)) || strings.ContainsRune("ivx", lastRune(plain)))
}

// startsItem reports whether a line opens with a bullet, or with a number where one may stand.
func startsItem(plain string, mayBeNumber bool) bool {
	return strings.ContainsRune(bullets, firstRune(plain)) || mayBeNumber && marker.MatchString(plain)
}

func (b *block) isCode() bool {
	return b.table == nil && b.marker == "" && b.level == 0 && b.lines[0].code && b.lines[len(b.lines)-1].code
}

// goesOnIn reports whether a paragraph that ends a column or a page is continued by the one that opens the next.
func (b *block) goesOnIn(next *block) bool {
	if b.table != nil || next.table != nil || next.marker != "" || b.level+next.level > 0 || b.isCode() || next.isCode() {
		return false
	}
	last, first := &b.lines[len(b.lines)-1], &next.lines[0]
	if math.Abs(last.size-first.size) > 0.08*first.size || last.bold != first.bold || endsSentence(last.plain) || isEntry(last.plain) {
		return false
	}
	return last.runsInto(first) && hasWords(last.plain, 3) || len(b.lines) > 1 && last.isFull(first) && !unicode.IsDigit(lastRune(last.plain))
}
