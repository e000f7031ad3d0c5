package pdf

import (
	"image"
	"maps"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/formats/pdf/layout"
	"picket/internal/glyph"
	"picket/internal/page"
)

const (
	// maxFonts bounds the fonts that stay loaded from page to page.
	maxFonts = 200
	// mostGlyphs bounds the glyphs outside ASCII that are checked in one font, and maxGlyphs all of them.
	mostGlyphs, maxGlyphs = 300, 1500
	// ruinedShare is the share of bad letters at which none of a font is trusted.
	ruinedShare = 1.0 / 3
)

// font is what is known of one of the file's fonts.
type font struct {
	holder    handle // an object that keeps the font loaded, so that its address means no other
	style     layout.Style
	embedded  bool
	isUnnamed bool                      // as a Type 3 font is
	glyphs    map[glyphKey]*glyph.Glyph // nil for one that is exempt
}

// glyphKey tells glyphs apart, for which PDFium gives no identity, by their character and their extent.
type glyphKey struct {
	character     rune
	width, height int
}

func (f *file) fontOf(object handle) *font {
	const fixedPitch, italic = 1 << 0, 1 << 6
	address := f.pointer("FPDFTextObj_GetFont", object)
	if known := f.fonts[address]; known != nil {
		return known
	}
	name, flags := strings.ToLower(f.narrowText("FPDFFont_GetBaseFontName", address)), max(0, f.integer("FPDFFont_GetFlags", address))
	name = name[strings.IndexByte(name, '+')+1:]
	found := &font{
		holder:   f.pointer("FPDFPageObj_CreateTextObj", f.document, address, floatArgument(1)),
		embedded: f.succeeds("FPDFFont_GetIsEmbedded", address), isUnnamed: name == "", glyphs: map[glyphKey]*glyph.Glyph{},
	}
	if containsAny(name, "bold", "black", "heavy", "demi", "-medi", "cmb", "sfbx") && !strings.Contains(name, "medium") {
		found.style |= layout.Bold
	}
	if flags&italic != 0 && !containsAny(name, "cmmi", "cmsy", "math") || containsAny(name, "ital", "oblique", "cmti", "cmsl") && !strings.Contains(name, "math") {
		found.style |= layout.Italic
	}
	if flags&fixedPitch != 0 && !containsAny(name, "mincho", "gothic", "sun", "hei", "cjk") || containsAny(name, "mono", "courier", "consol", "menlo", "cmtt", "sltt", "sftt", "nimbusmon") {
		found.style |= layout.Monospace
	}
	f.fonts[address] = found
	return found
}

func (f *file) forgetFontsIfMany() {
	if len(f.fonts) > maxFonts {
		for _, known := range f.fonts {
			f.call("FPDFPageObj_Destroy", known.holder)
		}
		clear(f.fonts)
	}
}

// checkFonts withholds the words whose glyphs are blank, or are other letters than the file says.
// The text must be switched off already.
func (s *surface) checkFonts(letters []letter, alphabets []glyph.Glyph) {
	s.setShown(false, s.graphics...)
	used := map[*font][]glyph.Glyph{}
	listed := map[*glyph.Glyph]bool{nil: true}
	for i := range letters {
		if l := &letters[i]; l.sight == page.Seen {
			if drawn := s.glyphOf(l, alphabets); !listed[drawn] {
				listed[drawn], used[l.span.font] = true, append(used[l.span.font], *drawn)
			}
		}
	}
	bad := map[*font]map[rune]bool{}
	for f, glyphs := range used {
		bad[f] = withoutCoincidences(glyph.Deceptive(glyphs, nil), len(glyphs))
	}
	wordsOf(letters, func(word []letter) {
		f := word[0].span.font
		ruined := float64(len(bad[f])) > ruinedShare*float64(len(used[f]))
		deceives := false
		for i := range word {
			character := judgedAs(word[i].Text)
			deceives = deceives || !isLigature(word[i].Text) || character != 0 && (ruined || bad[f][character])
		}
		for i := 0; deceives && i < len(word); i++ {
			if word[i].sight == page.Seen {
				word[i].sight = page.DeceptiveFont
			}
		}
	})
}

// withoutCoincidences excuses a few letters outside ASCII, since honest Cyrillic and Greek ones can look Latin.
func withoutCoincidences(bad map[rune]bool, used int) map[rune]bool {
	const mostExcused = 6
	latin := maps.Clone(bad)
	maps.DeleteFunc(latin, func(character rune, _ bool) bool { return character > unicode.MaxASCII })
	if len(bad)-len(latin) > min(mostExcused, 1+used/4) {
		return bad
	}
	return latin
}

// isLigature reports whether one glyph can honestly stand for a text.
func isLigature(text string) bool {
	const longestSyllable, ligatures = 8, " ff fi fl ffi ffl ft fft fj ffj fb fh fk st ct sp tt ti tti tf tz th Th Qu ch ck ij IJ ll ss SS ae oe AE OE www TM "
	if len(text) < 2 {
		return true
	}
	ascii := 0
	for _, r := range text {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			ascii++
		}
	}
	isFraction := strings.ContainsAny(text, "/⁄") && ascii == 2
	return utf8.RuneCountInString(text) <= longestSyllable && (ascii < 2 || isFraction) || strings.Contains(ligatures, " "+text+" ")
}

// glyphOf returns a letter's glyph, compared with honest ones, or nil if it is not to be checked.
func (s *surface) glyphOf(l *letter, alphabets []glyph.Glyph) *glyph.Glyph {
	const steps = 40 // to an em
	f, character := l.span.font, judgedAs(l.Text)
	if character == 0 {
		return nil
	}
	key := glyphKey{character, int(l.box.Width() / l.Size * steps), int(l.box.Height() / l.Size * steps)}
	drawn, known := f.glyphs[key]
	switch {
	case known || character > unicode.MaxASCII && len(f.glyphs) >= mostGlyphs:
		return drawn
	case len(f.glyphs) >= maxGlyphs:
		l.sight = page.Undecided
		return nil
	}
	found := glyph.New(character, s.coverageOf(l))
	if f.embedded || !isStandIn(character, &found) {
		found.Compare(referencesFor(character, alphabets))
		drawn = &found
	}
	f.glyphs[key] = drawn
	return drawn
}

// coverageOf draws a letter alone, upright and at the size at which glyphs are compared.
func (s *surface) coverageOf(l *letter) []byte {
	const hasAlpha, middle = 1, glyph.Cell / 2
	sin, cos, scale := l.span.sin, l.span.cos, glyph.Size/l.Size
	width := scale * math.Abs(math.Abs(cos)*l.box.Width()+math.Abs(sin)*l.box.Height())
	height := scale * math.Abs(math.Abs(sin)*l.box.Width()+math.Abs(cos)*l.box.Height())
	x := l.box.Middle(page.X)
	if !l.span.font.embedded && l.Angle == 0 && l.Width*scale > width+8 { // PDFium centres a narrow substitute, but not its box
		x, width = l.Origin[page.X]+l.Width/2, width+2
	}
	m := matrix{1, 0, 0, 1, -x, -l.box.Middle(page.Y)}.then(matrix{scale * cos, -scale * sin, scale * sin, scale * cos, middle, middle})
	s.setShown(true, l.span.object)
	defer s.setShown(false, l.span.object)
	drawing := s.drawOn(image.Pt(glyph.Cell, glyph.Cell), hasAlpha, 0, func(bitmap handle) {
		clip := s.putFloats(4, max(0, middle-width/2), max(0, middle-height/2-1), min(glyph.Cell, middle+width/2), min(glyph.Cell, middle+height/2+1))
		s.call("FPDF_RenderPageBitmapWithMatrix", bitmap, s.loaded, s.putFloats(0, m[:]...), clip, 0)
	})
	coverage, strongest := make([]byte, glyph.Cell*glyph.Cell), 1
	for i := range coverage {
		strongest = max(strongest, int(drawing.Pix[4*i+3]))
	}
	for i := range coverage {
		coverage[i] = byte(255 * int(drawing.Pix[4*i+3]) / strongest)
	}
	return coverage
}
