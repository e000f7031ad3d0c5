package blocks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// gap is what separates the text so far from the text to come. A wider gap
// replaces a narrower one.
type gap uint8

const (
	noGap      gap = iota
	paddingGap     // drawn by CSS, so it is no gap beside punctuation
	sourceGap      // a line end in the source, which is no gap in Chinese or Japanese
	spaceGap
	lineGap
)

// lineBuilder collects a Line, collapsing white space as a browser does.
type lineBuilder struct {
	text    []byte
	runs    []Run
	pending gap
	apart   bool // the text to come is a run of its own, even in the last one's style
}

func (l *lineBuilder) isEmpty() bool { return len(l.text) == 0 }

func (l *lineBuilder) endsInLink() bool { return !l.isEmpty() && l.runs[len(l.runs)-1].Href != "" }

func (l *lineBuilder) endsInRaisedNumber() bool {
	return !l.isEmpty() && l.runs[len(l.runs)-1].Style&Superscript != 0 && unicode.IsDigit(rune(l.text[len(l.text)-1]))
}

func (l *lineBuilder) endsInOpener() bool {
	last, _ := utf8.DecodeLastRune(l.text)
	return unicode.Is(unicode.Ps, last)
}

func (l *lineBuilder) separate(g gap) { l.pending = max(l.pending, g) }

// add appends page text.
func (l *lineBuilder) add(text string, style Style, href string) {
	for text != "" {
		end := wordsEnd(text)
		if end > 0 {
			l.addWords(text[:end], style, href)
			text = text[end:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			l.separate(sourceGap)
		case unicode.IsSpace(r) && l.pending != sourceGap:
			l.separate(spaceGap)
		}
		text = text[size:]
	}
}

// wordsEnd returns the length of the start of text that needs no collapsing:
// words with one plain space between each two.
func wordsEnd(text string) int {
	end := 0
	for i := 0; i < len(text); {
		c := text[i]
		switch {
		case c > ' ' && c < unicode.MaxASCII:
			i++
			end = i
		case c == ' ' && i == end && i > 0:
			i++
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if unicode.IsSpace(r) || unicode.IsControl(r) {
				return end
			}
			i += size
			end = i
		}
	}
	return end
}

func (l *lineBuilder) addWords(words string, style Style, href string) {
	if l.pending != noGap && !l.isEmpty() {
		l.closeGap(words)
	}
	l.pending = noGap
	l.text = append(l.text, words...)
	apart := l.apart
	l.apart = false
	if last := len(l.runs) - 1; last >= 0 && !apart && l.runs[last].Style == style && l.runs[last].Href == href {
		l.runs[last].End = len(l.text)
		return
	}
	l.runs = append(l.runs, Run{End: len(l.text), Style: style, Href: href})
}

// closeGap writes the pending gap as the end of the last run.
func (l *lineBuilder) closeGap(next string) {
	before, _ := utf8.DecodeLastRune(l.text)
	after, _ := utf8.DecodeRuneInString(next)
	switch {
	case l.pending == lineGap:
		l.text = append(l.text, '\n')
	case l.pending == sourceGap && isUnspaced(before) && isUnspaced(after):
	case l.pending == paddingGap && (strings.ContainsRune("([{“‘$£€", before) || strings.ContainsRune(".,;:!?)]}”’%", after)):
	default:
		l.text = append(l.text, ' ')
	}
	l.runs[len(l.runs)-1].End = len(l.text)
}

// isUnspaced reports whether r is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	const punctuationToKatakana, fullWidthForms = 0x3000, 0xFF00
	return r&^0xFF == punctuationToKatakana || r&^0xFF == fullWidthForms || unicode.Is(unicode.Han, r)
}

// take returns the Line and starts a new one.
func (l *lineBuilder) take() Line {
	line := Line{Text: string(l.text), Runs: slices.Clone(l.runs)}
	l.text, l.runs, l.pending = l.text[:0], l.runs[:0], noGap
	return line
}
