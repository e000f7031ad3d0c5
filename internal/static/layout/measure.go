package layout

import (
	"slices"
	"unicode/utf8"

	"picket/internal/static/style"
)

// Advances of an average letter, in ems.
const (
	proportionalAdvance = 0.5
	monospaceAdvance    = 0.6
	spaceAdvance        = 0.28
)

// metrics are the estimated widths of a run, in pixels.
type metrics struct {
	total, longestWord   float64
	widestLine, lastLine float64
	breaks               int // forced line breaks
	blank                bool
	leftward             bool // it has right-to-left characters, which can turn its whole line
	solid                bool // it has block-drawing characters, which can cover other text
}

func measureText(text string, s *style.Computed) metrics {
	letter, space := proportionalAdvance*s.FontSize+s.LetterSpacing, spaceAdvance*s.FontSize+s.LetterSpacing+s.WordSpacing
	spread := s.FontSize / 10
	if s.Family.Monospace {
		spread = 0
		letter = monospaceAdvance*s.FontSize + s.LetterSpacing
		space = letter + s.WordSpacing
	}
	m := metrics{blank: true}
	word, afterSpace := 0.0, false
	for _, r := range text {
		advance := letter
		switch {
		case r > ' ' && r < utf8.RuneSelf:
			advance += spread * float64(extraWidth[r])
			word += advance
		case r == '\n' && s.Spaces != style.Collapses:
			m.breaks++
			m.widestLine, m.lastLine, advance = max(m.widestLine, m.lastLine), 0, 0
		case r <= ' ' && afterSpace && s.Spaces != style.KeepsSpaces:
			continue
		case r <= ' ':
			advance = space
		case breaksAnywhere(r):
			advance, word = s.FontSize+s.LetterSpacing, 0
		default:
			word += letter
			m.leftward = m.leftward || r >= 0x0590 && r < 0x0900 || r == '\u200f'
			m.solid = m.solid || r >= '▀' && r <= '◿' || r >= '⬛' && r <= '⬤'
		}
		if word > m.longestWord { // max would have to look for NaN
			m.longestWord = word
		}
		if afterSpace = r <= ' '; afterSpace || r == '-' {
			word = 0
		}
		m.blank = m.blank && afterSpace
		m.total, m.lastLine = m.total+advance, m.lastLine+advance
	}
	m.widestLine = max(m.widestLine, m.lastLine)
	return m
}

// extraWidth is how much wider than average a proportional letter is, in tenths of an em.
var extraWidth = [utf8.RuneSelf]int8{
	'i': -1, 'j': -1, 'l': -1, 't': -1, 'f': -1, 'r': -1, 'I': -1,
	'.': -1, ',': -1, '\'': -1, ':': -1, ';': -1, '!': -1, '|': -1, '(': -1, ')': -1, '-': -1,
	'm': 4, 'w': 4, 'M': 4, 'W': 4, '@': 4, '%': 4,
	'A': 2, 'B': 2, 'C': 2, 'D': 2, 'E': 2, 'F': 2, 'G': 2, 'H': 2, 'J': 2, 'K': 2, 'L': 2, 'N': 2,
	'O': 2, 'P': 2, 'Q': 2, 'R': 2, 'S': 2, 'T': 2, 'U': 2, 'V': 2, 'X': 2, 'Y': 2, 'Z': 2,
}

// breaksAnywhere reports whether r is of a script that wraps without spaces.
func breaksAnywhere(r rune) bool { return r >= 0x2E80 || r >= 0x0E00 && r < 0x1100 }

// measure finds the widths of the content of b and of every box inside it.
func (b *Box) measure() {
	switch b.Kind {
	case Text:
		b.text = measureText(b.Node.Text, b.Style)
		b.widest, b.narrowest = b.text.widestLine, b.text.longestWord
		if b.Style.NoWrap {
			b.narrowest = b.widest
		} else if b.Style.BreaksWords {
			b.narrowest = min(b.narrowest, b.Style.FontSize)
		}
		return
	case Replaced, Frame:
		b.widest, b.narrowest = b.Width, b.Width
	}
	sideBySide := b.isRow()
	if sideBySide || b.Style.Display.Flow == style.Flex || b.Style.Display.Flow == style.Grid {
		b.prepareItems()
	}
	line := 0.0
	for _, child := range b.Children {
		if child.measure(); !child.inFlow() || b.Kind != Element {
			continue
		}
		widest, narrowest := child.contribution()
		if child.Kind == Break || !sideBySide && !child.sitsInLine() {
			line = 0
		}
		line += widest
		b.widest, b.narrowest = max(b.widest, line), max(b.narrowest, narrowest)
		if !sideBySide && !child.sitsInLine() {
			line = 0
		}
	}
}

func (b *Box) isRow() bool {
	flow := b.Style.Display.Flow
	return flow == style.TableRow || flow == style.Flex && !b.Style.Flex.Column
}

func (b *Box) sitsInLine() bool {
	s := b.Style
	return b.Kind == Text || s.IsInline() || s.Display.InLine || s.Float != 0 || s.Display.Flow == style.TableCell
}

// prepareItems gives bare text in a flex, grid or table row a box of its own, and puts the items in order.
func (b *Box) prepareItems() {
	b.Children = slices.DeleteFunc(b.Children, func(child *Box) bool {
		return child.Kind == Text && measureText(child.Node.Text, child.Style).blank
	})
	for i, child := range b.Children {
		if child.Kind == Text || child.isInline() {
			b.Children[i] = &Box{Style: b.Style.Anonymous(), Children: []*Box{child}}
		}
	}
	if b.Style.Display.Flow != style.TableRow {
		slices.SortStableFunc(b.Children, func(x, y *Box) int { return x.Style.Flex.Order - y.Style.Flex.Order })
	}
	if b.Style.Display.Flow == style.Flex && b.Style.Flex.Reversed {
		slices.Reverse(b.Children)
	}
}

// contribution returns the widest and the narrowest room that b asks of its parent.
func (b *Box) contribution() (widest, narrowest float64) {
	if b.Kind == Text {
		return b.widest, b.narrowest
	}
	s := b.Style
	edges, _ := b.edges(space{})
	margins, _ := b.margins(space{})
	widest, narrowest = b.widest+edges, b.narrowest+edges
	switch {
	case b.isInline():
	case s.Width.Set && s.Width.Percent == 0:
		widest = b.outer(s.Width, 0, edges)
		if s.Display.Flow == style.Table { // it grows to hold its content
			widest = max(widest, narrowest)
		}
		narrowest = widest
	case s.OverflowX != style.Spills || b.Kind != Element && (s.Width.Set || s.MaxWidth.Set):
		narrowest = edges
	}
	if s.MaxWidth.Set && s.MaxWidth.Percent == 0 {
		widest, narrowest = min(widest, s.MaxWidth.Pixels+edges), min(narrowest, s.MaxWidth.Pixels+edges)
	}
	return max(0, widest+margins), max(0, narrowest+margins)
}
