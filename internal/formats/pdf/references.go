package pdf

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"picket/internal/glyph"
)

// referenceFonts are built into PDFium or into Picket, so no file can replace them.
var referenceFonts = []string{"Helvetica", "Times-Roman", "Times-Italic", "Courier", "Helvetica-Bold"}

// alphabetsIn returns the letters of the reference fonts, which it draws on first use.
func (e *Engine) alphabetsIn(f *file) []glyph.Glyph {
	if known := e.alphabets.Load(); known != nil {
		return *known
	}
	specimen, err := f.open(specimenFile())
	if err != nil {
		f.err = errStopped
		return nil
	}
	loaded, _ := specimen.loadPage(0) // a failure stays in f.err
	drawing := f.drawPage(loaded, image.Pt(len(glyph.Alphabet)*glyph.Cell, len(referenceFonts)*glyph.Cell), 0)
	var glyphs []glyph.Glyph
	for row := range referenceFonts {
		for column, character := range glyph.Alphabet {
			coverage := make([]byte, glyph.Cell*glyph.Cell)
			for i := range coverage {
				coverage[i] = 255 - drawing.RGBAAt(column*glyph.Cell+i%glyph.Cell, row*glyph.Cell+i/glyph.Cell).G
			}
			glyphs = append(glyphs, glyph.New(character, coverage))
		}
	}
	if f.err == nil {
		e.alphabets.Store(&glyphs)
	}
	return glyphs
}

// specimenFile is a PDF with a cell for each letter of each reference font.
func specimenFile() []byte {
	var fonts, content strings.Builder
	for row, name := range referenceFonts {
		fmt.Fprintf(&fonts, "/%s<</Type/Font/Subtype/Type1/BaseFont/%[1]s>>", name)
		for column, character := range glyph.Alphabet {
			fmt.Fprintf(&content, "BT/%s %d Tf %d %d Td(%c)Tj ET\n", name, glyph.Size, column*glyph.Cell+6, row*glyph.Cell+10, character)
		}
	}
	return fmt.Appendf(nil, "%%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Resources<</Font<<%s>>>>/Contents 4 0 R>>endobj\n"+
		"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%%%EOF",
		len(glyph.Alphabet)*glyph.Cell, len(referenceFonts)*glyph.Cell, &fonts, content.Len(), &content)
}

var latinTwins sync.Map // of a rune to the rune that judgedAs returns

// judgedAs returns the character whose shape a glyph must have: a letter's own, or that of its
// Latin twin. It returns zero for punctuation and ligatures.
func judgedAs(text string) rune {
	character, size := utf8.DecodeRuneInString(text)
	if size != len(text) || !unicode.IsLetter(character) && !unicode.IsDigit(character) {
		return 0
	}
	if size == 1 {
		return character
	}
	twin, known := latinTwins.Load(character)
	if !known {
		twin = character
		if skeleton := confusables.Skeleton(text); len(skeleton) == 1 && strings.ContainsRune(glyph.Alphabet, rune(skeleton[0])) && !unicode.Is(unicode.Arabic, character) {
			twin = rune(skeleton[0])
		}
		latinTwins.Store(character, twin)
	}
	return twin.(rune)
}

var goFont = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic(err) // it is part of the program
	}
	return parsed
})

// referencesFor adds a character's own shape to the alphabets, if the Go font has it: accented Latin, Greek and Cyrillic.
func referencesFor(character rune, alphabets []glyph.Glyph) []glyph.Glyph {
	if index, _ := goFont().GlyphIndex(nil, character); character <= unicode.MaxASCII || index == 0 {
		return alphabets
	}
	return append(slices.Clip(alphabets), glyph.Draw(goFont(), character))
}
