package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/page"
)

// softHyphen is what PDFium gives for a hyphen that breaks a word at the end of a line.
const softHyphen = '\x02'

// line is the letters between two of PDFium's line breaks.
type line struct {
	runs          []*page.Node
	seen          string
	along, across float64 // where it starts
	lastAcross    float64 // lower than across if a broken word carried it on
	size          float64 // of most of its letters
	bold, mono    bool    // all of its letters are
}

func linesOf(letters []letter) []line {
	var lines []line
	start := 0
	for i := range len(letters) + 1 {
		if i == len(letters) || letters[i].char == '\n' {
			if l := lineOf(letters[start:i]); l.runs != nil {
				lines = append(lines, l)
			}
			start = i + 1
		}
	}
	return lines
}

func lineOf(letters []letter) line {
	l := line{bold: true, mono: true}
	var text, seen strings.Builder
	sight, sizes := page.Seen, map[float64]int{}
	flush := func() {
		if text.Len() > 0 {
			l.runs = append(l.runs, &page.Node{Kind: page.Text, Sight: sight, Text: text.String()})
			text.Reset()
		}
	}
	for _, c := range letters {
		if c.span != nil && c.sight != sight {
			if flush(); c.sight == page.Seen && seen.Len() > 0 {
				text.WriteByte(' ')
			}
			sight = c.sight
		}
		if c.char == softHyphen || c.char == '\r' || c.char == utf8.RuneError {
			continue
		}
		if text.WriteRune(c.char); sight == page.Seen {
			seen.WriteRune(c.char)
		}
		if c.span != nil && sight == page.Seen {
			if len(sizes) == 0 {
				l.along, l.across = c.span.along, c.span.across
			}
			sizes[math.Round(c.span.size*2)/2]++
			l.lastAcross, l.bold, l.mono = c.span.across, l.bold && c.span.bold, l.mono && c.span.mono
		}
	}
	flush()
	l.seen, l.size = strings.TrimSpace(seen.String()), commonest(sizes)
	return l
}

func commonest(counts map[float64]int) float64 {
	best := 0.0
	for value, count := range counts {
		if cmp.Or(count-counts[best], cmp.Compare(value, best)) > 0 {
			best = value
		}
	}
	return best
}

func anySeen(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return l.seen != "" })
}

// typography is what is usual in a document.
type typography struct {
	bodySize     float64
	pitch        float64   // from one line to the next, in ems
	headingSizes []float64 // from the largest down
}

func typographyOf(lines []line) typography {
	sizes, pitches := map[float64]int{}, map[float64]int{}
	for i, l := range lines {
		if sizes[l.size] += len(l.seen); i > 0 && l.size > 0 {
			if pitch := (lines[i-1].lastAcross - l.across) / l.size; pitch > 0.8 && pitch < 2.6 {
				pitches[math.Round(pitch*20)/20] += len(lines[i-1].seen)
			}
		}
	}
	t := typography{bodySize: commonest(sizes), pitch: cmp.Or(commonest(pitches), 1.2)}
	t.headingSizes = slices.DeleteFunc(slices.Sorted(maps.Keys(sizes)), func(size float64) bool { return size < 1.12*t.bodySize })
	slices.Reverse(t.headingSizes)
	return t
}

// continues reports whether next belongs to the paragraph that last is in.
func (t typography) continues(last, next line, lastIsFirst bool) bool {
	drop := (last.lastAcross - next.across) / next.size
	first, _ := utf8.DecodeRuneInString(next.seen)
	midSentence := unicode.IsLower(first) && !strings.ContainsAny(last.seen[len(last.seen)-1:], ".!?:")
	switch {
	case last.size != next.size || last.mono != next.mono || last.bold != next.bold && !midSentence:
		return false
	case next.mono:
		return drop > 0 && drop < 2.5*t.pitch
	case strings.ContainsRune("•◦▪‣●■", first):
		return false
	case drop < -0.5:
		return midSentence // a new column or page
	case drop > 1.2*t.pitch:
		return false
	}
	indented := next.along-last.along > 0.8*next.size && !lastIsFirst
	return midSentence || !indented
}

// compose joins lines into paragraphs, headings and code, in the order in which the file draws them.
func compose(lines []line) *page.Node {
	root := &page.Node{Tag: "article", Style: page.Style{Display: page.Block}}
	t := typographyOf(lines)
	var paragraph []line
	var unseen []*page.Node
	flush := func() {
		if len(paragraph) > 0 {
			root.Children = append(root.Children, t.block(paragraph))
		}
		if len(unseen) > 0 {
			root.Children = append(root.Children, &page.Node{Tag: "p", Style: root.Style, Children: unseen})
		}
		paragraph, unseen = nil, nil
	}
	for _, l := range lines {
		if l.seen == "" {
			l.runs[len(l.runs)-1].Text += " "
			unseen = append(unseen, l.runs...)
			continue
		}
		if len(paragraph) > 0 && !t.continues(paragraph[len(paragraph)-1], l, len(paragraph) == 1) {
			flush()
		}
		paragraph = append(paragraph, l)
	}
	flush()
	return root
}

func (t typography) block(lines []line) *page.Node {
	const longestHeading, monospaceAdvance, deepestIndent = 3, 0.55, 80
	first := lines[0]
	node := &page.Node{Tag: "p", Style: page.Style{Display: page.Block, Bold: first.bold, FontSize: float32(first.size * pixelsPerPoint)}}
	if level := slices.Index(t.headingSizes, first.size); level >= 0 && len(lines) <= longestHeading {
		node.Tag = "h" + strconv.Itoa(min(level+1, 6))
	} else if first.mono {
		node.Tag, node.Style.Monospace, node.Style.KeepsSpaces, node.Style.KeepsLines = "pre", true, true, true
	}
	margin := slices.MinFunc(lines, func(a, b line) int { return cmp.Compare(a.along, b.along) }).along
	for _, l := range lines {
		separator := " "
		if node.Tag == "pre" {
			separator = "\n" + strings.Repeat(" ", int(min((l.along-margin)/(monospaceAdvance*l.size)+0.5, deepestIndent)))
		}
		node.Children = append(append(node.Children, &page.Node{Kind: page.Text, Sight: page.Seen, Text: separator}), l.runs...)
	}
	return node
}
