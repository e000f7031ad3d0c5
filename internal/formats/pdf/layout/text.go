package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"picket/internal/page"
)

// span is text in one style.
type span struct {
	text  string
	style Style
	link  string
}

type text []span

func (t text) plain() string {
	if len(t) == 1 {
		return t[0].text
	}
	var joined strings.Builder
	for _, s := range t {
		joined.WriteString(s.text)
	}
	return joined.String()
}

// is reports whether all the letters and digits of t have a style.
func (t text) is(style Style) bool {
	found := false
	for _, s := range t {
		if s.style&style != 0 {
			found = true
		} else if strings.ContainsFunc(s.text, isAlphanumeric) {
			return false
		}
	}
	return found
}

// joined returns t, a separator and more. The separator has what styles both sides have.
func (t text) joined(separator string, more text) text {
	if len(t) > 0 && len(more) > 0 && separator != "" {
		last := t[len(t)-1]
		between := span{text: separator, style: last.style & more[0].style &^ (raised | lowered)}
		if last.link == more[0].link {
			between.link = last.link
		}
		t = append(t, between)
	}
	return append(t, more...)
}

// from returns t without its first bytes.
func (t text) from(offset int) text {
	for len(t) > 0 && offset >= len(t[0].text) {
		t, offset = t[1:], offset-len(t[0].text)
	}
	if t = slices.Clone(t); len(t) > 0 {
		t[0].text = t[0].text[offset:]
	}
	return t
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isUnspaced reports whether r belongs to Chinese or Japanese, which put no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x2E80 && (r <= 0x30FF || r >= 0xFF00 && r <= 0xFF9F || unicode.Is(unicode.Han, r))
}

// hasWords reports whether a text has at least so many words, or their worth in Chinese or Japanese.
func hasWords(plain string, count int) bool {
	unspaced := 0
	for _, r := range plain {
		if isUnspaced(r) {
			unspaced++
		}
	}
	return strings.Count(plain, " ")+1+unspaced/2 >= count && strings.ContainsFunc(plain, unicode.IsLetter)
}

// textOf writes a chain's letters in logical order, with spaces where there are gaps.
func textOf(c *chain, rightToLeft bool) text {
	mixed := slices.ContainsFunc(c.letters, func(l *Letter) bool { return IsRightToLeft(l.Text) })
	if mixed {
		c.letters = visualOrder(c.letters)
	}
	pieces := make([]span, 0, len(c.letters)+len(c.letters)/4)
	tracking, edge := trackingOf(c.letters), c.left
	wordStart := c.letters[0]
	for i, l := range c.letters {
		spaced := i > 0 && isSpaced(c.letters[i-1], l, (l.Origin[page.X]-edge)/c.size-tracking, mixed)
		if spaced {
			wordStart = l
		}
		piece := span{plainLetters(l.Text), l.Style | scriptOf(l, wordStart, c), l.Link}
		if spaced || i > 0 && endsNoteNumber(pieces, piece, c.letters[i:]) {
			pieces = text(pieces).joined(" ", text{piece})
		} else {
			pieces = append(pieces, piece)
		}
		if i > 0 && !mixed {
			pieces = withAccent(pieces, c.letters[i-1], l)
		}
		edge = max(edge, l.Origin[page.X]+l.Width)
	}
	if mixed {
		logicalOrder(pieces, rightToLeft)
	}
	return merged(pieces)
}

// trackingOf returns the gap that letter-spaced text has between most letters.
func trackingOf(letters []*Letter) float64 {
	const least, mostWithoutSpaces, sample = 0.04, 0.2, 24
	var gaps []float64
	for i := 1; i < min(len(letters), sample); i++ {
		if before, l := letters[i-1], letters[i]; unicode.IsLetter(firstRune(l.Text)) && unicode.IsLetter(firstRune(before.Text)) {
			gaps = append(gaps, (l.Origin[page.X]-before.Origin[page.X]-before.Width)/l.Size)
		}
	}
	isOneWord := !slices.ContainsFunc(letters[1:], func(l *Letter) bool { return l.AfterSpace })
	if slices.Sort(gaps); len(gaps) == 0 || len(gaps) < 3 && !isOneWord {
		return 0
	}
	usual := gaps[len(gaps)/2]
	if usual < least || usual > mostWithoutSpaces && len(gaps) < 5 && !isOneWord {
		return 0
	}
	return usual
}

func isSpaced(before, l *Letter, gap float64, reordered bool) bool {
	switch {
	case isUnspaced(firstRune(l.Text)) && isUnspaced(lastRune(before.Text)):
		return gap > 0.55
	case l.AfterSpace && !reordered && l.Origin[page.X] > before.Origin[page.X]:
		return gap > 0.05 || gap > -0.15 && (l.Style|before.Style)&Italic != 0 || gap > -0.15 && before.Text == "f"
	}
	return gap > 0.15
}

// endsNoteNumber reports whether a line opens with a footnote's number, and its first word is next.
func endsNoteNumber(before []span, next span, rest []*Letter) bool {
	return len(before) <= 3 && next.style&raised == 0 && len(rest) > 2 && unicode.IsLower(firstRune(rest[1].Text)) && !rest[1].AfterSpace &&
		!slices.ContainsFunc(before, func(s span) bool { return s.style&raised == 0 || !isDigit(s) })
}

func scriptOf(l, wordStart *Letter, c *chain) Style {
	rise, smaller := (c.baseline-l.Origin[page.Y])/c.size, l.Size < 0.92*c.size
	switch {
	case l.IsAnnotation || !smaller && l.Origin[page.Y] == wordStart.Origin[page.Y]: // a word that is only set a little off the line
		return 0
	case rise > -0.08 && rise < 0.23 || unicode.IsMark(firstRune(l.Text)) || accents[firstRune(l.Text)] != 0:
		return 0
	case rise > 0 && (smaller || isAlphanumeric(firstRune(l.Text))):
		return raised
	case rise < 0 && (smaller || rise < -0.23 && isAlphanumeric(firstRune(l.Text))):
		return lowered
	}
	return 0
}

// plainLetters spells out ligatures and the positional forms of Arabic, and replaces radicals that stand for ideographs.
func plainLetters(letters string) string {
	if r := firstRune(letters); r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFE || r >= 0x2F00 && r <= 0x2FDF {
		return strings.TrimLeft(norm.NFKC.String(letters), " ")
	}
	return letters
}

// accents maps the accents that TeX draws as letters of their own to combining ones.
var accents = map[rune]rune{
	'`': 0x300, '´': 0x301, 'ˆ': 0x302, '˜': 0x303, '¯': 0x304, '˘': 0x306, '˙': 0x307, '¨': 0x308, '˚': 0x30A, '˝': 0x30B, 'ˇ': 0x30C, '¸': 0x327, '˛': 0x328,
}

// withAccent combines the last two pieces if one is an accent drawn over the other.
func withAccent(pieces []span, before, l *Letter) []span {
	accent, base := before, l
	if accents[firstRune(accent.Text)] == 0 {
		accent, base = l, before
	}
	mark, middle := accents[firstRune(accent.Text)], accent.Origin[page.X]+accent.Width/2
	if mark == 0 || !unicode.IsLetter(firstRune(base.Text)) || middle < base.Origin[page.X] || middle > base.Origin[page.X]+base.Width {
		return pieces
	}
	if pieces = pieces[:len(pieces)-1]; len(pieces) > 1 && pieces[len(pieces)-1].text == " " {
		pieces = pieces[:len(pieces)-1]
	}
	pieces[len(pieces)-1] = span{norm.NFC.String(strings.ReplaceAll(base.Text, "ı", "i") + string(mark)), base.Style, base.Link}
	return pieces
}

// merged joins neighbouring spans of one style.
func merged(pieces []span) (result text) {
	var letters strings.Builder
	for i, piece := range pieces {
		letters.WriteString(piece.text)
		if i+1 == len(pieces) || pieces[i+1].style != piece.style || pieces[i+1].link != piece.link {
			result = append(result, span{withoutLeaders(letters.String()), piece.style, piece.link})
			letters.Reset()
		}
	}
	return result
}

// withoutLeaders shortens the row of dots that leads to a page number.
func withoutLeaders(letters string) string {
	start := max(strings.Index(letters, ". . . . . ."), strings.Index(letters, "........"))
	if start < 0 {
		return letters
	}
	return strings.TrimRight(letters[:start], ". ") + " … " + strings.TrimLeft(letters[start:], ". ")
}

// text writes a line with a space for each gap, or with as many as keep the columns of code.
func (l line) text() (result text) {
	for i, f := range l.fragments {
		separator := " "
		if i > 0 && f.text.is(Monospace) && l.fragments[i-1].text.is(Monospace) {
			separator = l.spaces(f.box.Left() - l.fragments[i-1].box.Right())
		}
		result = result.joined(separator+strings.Repeat(" ", max(0, 1-len(separator))), f.text)
	}
	return result
}

// spaces returns the spaces that fill a distance in a line of code.
func (l line) spaces(distance float64) string {
	const most = 80
	first := l.fragments[0]
	advance := max(first.box.Width()/float64(max(1, utf8.RuneCountInString(first.text.plain()))), 0.4*l.size)
	return strings.Repeat(" ", int(max(0, min(distance/advance+0.5, most))))
}
