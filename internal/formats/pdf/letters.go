package pdf

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
)

// maxPageLetters bounds the letters of one page, each of which costs calls into PDFium.
const maxPageLetters = 200_000

var errCrowded = errors.New("too many letters on one page")

// letter is what one glyph stands for: a character, or the several of a ligature.
type letter struct {
	layout.Letter
	box   page.Rect // of its ink
	span  *span
	sight page.Sight
}

// span is a text object.
type span struct {
	object   handle
	font     *font
	size     float64 // in points, as drawn
	sin, cos float64 // of its direction, which turns clockwise
	style    layout.Style
	tag      int
	layer    int  // objects whose letters overlap are in different layers
	squeezed bool // to a fraction of its width
	undrawn  bool // by its rendering mode
}

// letters returns the letters of the surveyed text objects, without white space.
func (s *surface) letters() ([]letter, error) {
	text := s.pointer("FPDFText_LoadPage", s.loaded)
	defer s.call("FPDFText_ClosePage", text)
	count := s.count("FPDFText_CountChars", text)
	if count > maxPageLetters {
		return nil, errCrowded
	}
	spans := make(map[handle]*span, len(s.texts))
	for _, object := range s.texts {
		spans[object] = nil
	}
	letters := make([]letter, 0, count)
	afterSpace := false
	for i := handle(0); i < count; i++ {
		char := rune(s.integer("FPDFText_GetUnicode", text, i))
		if utf16.IsSurrogate(char) {
			if pair := utf16.DecodeRune(char, rune(s.integer("FPDFText_GetUnicode", text, i+1))); pair != unicode.ReplacementChar {
				char, i = pair, i+1
			}
		}
		if unicode.IsSpace(char) {
			afterSpace = afterSpace || char != '\r' && char != '\n'
			continue
		}
		object := s.pointer("FPDFText_GetTextObject", text, i)
		of, surveyed := spans[object]
		if !surveyed {
			continue
		}
		if of == nil {
			of = s.spanAt(text, i, object)
			spans[object] = of
		}
		if char == '\x02' && s.succeeds("FPDFText_IsHyphen", text, i) || char == '\u00AD' {
			char = '-' // PDFium marks any hyphen that ends a line, and a soft one that is drawn is a hyphen
		}
		l := s.letterAt(text, i, of)
		l.Text, l.AfterSpace, afterSpace = textOf(char), afterSpace, false
		if char > unicode.MaxASCII && !of.font.embedded {
			l.fitStandIn(char)
		}
		letters = appendLetter(letters, &l)
	}
	correctSizes(letters)
	return letters, s.err
}

// textOf leaves out what a glyph with no known meaning is mapped to.
func textOf(char rune) string {
	switch {
	case char == '\uF0B7' || char == '\uF0A7' || char == '\uF0D8' || char == '\uF076' || char == '\uF0FC':
		return "•" // the bullets of Symbol and Wingdings
	case unicode.IsControl(char) || char >= '\uE000' && char <= '\uF8FF' || char >= '\uFFFD' && char <= '\uFFFF':
		return ""
	}
	return string(char)
}

// appendLetter joins the characters that one glyph stands for.
func appendLetter(letters []letter, l *letter) []letter {
	const longest = 64 // bytes; past that it is no ligature, and is withheld whole or in parts
	if len(letters) == 0 {
		return append(letters, *l)
	}
	last := &letters[len(letters)-1]
	if last.span != l.span || last.Origin != l.Origin || len(last.Text) > longest {
		return append(letters, *l)
	}
	// PDFium reverses a right-to-left ligature, but not replacement text, whose characters each get a part of the box.
	if layout.IsRightToLeft(l.Text) && l.box == last.box && !isLamAlef(last.Text, l.Text) || isLamAlef(l.Text, last.Text) {
		last.Text = l.Text + last.Text
	} else {
		last.Text += l.Text
	}
	last.box, last.Width = last.box.Union(l.box), max(last.Width, l.Width)
	return letters
}

// isLamAlef reports whether two letters are Arabic's commonest ligature, which files give in either order.
func isLamAlef(first, second string) bool {
	return first == "\u0644" && slices.Contains([]string{"\u0622", "\u0623", "\u0625", "\u0627"}, second)
}

func (s *surface) letterAt(text, index handle, of *span) letter {
	l := letter{span: of, Letter: layout.Letter{Size: of.size, Style: of.style, Tag: of.tag}}
	if of.sin != 0 || of.cos < 0 {
		l.Angle = (int(math.Round(math.Atan2(of.sin, of.cos)*180/math.Pi)) + 360) % 360
	}
	s.call("FPDFText_GetCharBox", text, index, s.slot(0), s.slot(1), s.slot(2), s.slot(3))
	l.box = s.rect(s.double(0), s.double(2), s.double(1), s.double(3))
	s.call("FPDFText_GetCharOrigin", text, index, s.slot(0), s.slot(1))
	l.Origin = s.point(s.double(0), s.double(1))
	s.call("FPDFText_GetLooseCharBox", text, index, s.scratch)
	loose := s.leftRect().MovedBack(l.Origin)
	if math.Abs(of.sin*of.cos) > 0.1 { // the box of slanted text says little of its advance
		loose = l.box.MovedBack(l.Origin)
	}
	l.Width = max(loose.Left()*of.cos, loose.Right()*of.cos) + max(loose.Top()*of.sin, loose.Bottom()*of.sin)
	return l
}

func (s *surface) spanAt(text, index, object handle) *span {
	const invisible, fillAndStroke = 3, 2
	s.call("FPDFText_GetMatrix", text, index, s.scratch)
	m := s.leftMatrix()
	size := math.Float64frombits(s.call("FPDFText_GetFontSize", text, index))
	sin, cos := math.Sincos(math.Atan2(m[1]*size, m[0]*size))
	mode := s.integer("FPDFTextObj_GetTextRenderMode", object)
	found := &span{
		object: object, font: s.fontOf(object), tag: s.integer("FPDFPageObj_GetMarkedContentID", object),
		size: math.Abs(size * (m[3]*cos - m[2]*sin)), sin: -sin, cos: cos,
		squeezed: 4*math.Hypot(m[0], m[1]) < math.Hypot(m[2], m[3]),
		undrawn:  mode == invisible,
	}
	if found.style = found.font.style; mode == fillAndStroke {
		found.style |= layout.Bold
	}
	return found
}

// correctSizes mends the size of fonts whose glyphs are far larger than their em, as in bitmap fonts from TeX.
func correctSizes(letters []letter) {
	const usualHeight, tallest = 0.68, 1.6 // of a tall letter, in ems
	heights := map[*font][]float64{}
	for i := range letters {
		if l := &letters[i]; l.span.font.isUnnamed && l.Size > 0 {
			heights[l.span.font] = append(heights[l.span.font], l.box.Height()/l.Size)
		}
	}
	factors := map[*font]float64{}
	for f, found := range heights {
		if slices.Sort(found); found[len(found)/2] > tallest {
			factors[f] = found[len(found)*4/5] / usualHeight
		}
	}
	for i := 0; i < len(letters) && len(factors) > 0; i++ {
		if factor := factors[letters[i].span.font]; factor > 0 {
			letters[i].Size *= factor
		}
	}
}

// wordsOf cuts letters at white space and wherever their text object changes.
func wordsOf(letters []letter, visit func(word []letter)) {
	start := 0
	for i := 1; i <= len(letters); i++ {
		if i == len(letters) || letters[i].AfterSpace || letters[i].span != letters[start].span {
			visit(letters[start:i])
			start = i
		}
	}
}

func containsAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}
