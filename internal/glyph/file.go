package glyph

import (
	"image"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Alphabet is the characters that every reference font has.
const Alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Draw returns a character as a font draws it. One that is far larger than its em is left blank.
func Draw(f *opentype.Font, character rune) Glyph {
	cell := image.NewAlpha(image.Rect(0, 0, Cell, Cell))
	if face, err := opentype.NewFace(f, &opentype.FaceOptions{Size: Size, DPI: 72}); err == nil {
		if ink, _, _ := face.GlyphBounds(character); max(int64(ink.Max.X)-int64(ink.Min.X), int64(ink.Max.Y)-int64(ink.Min.Y)) < int64(fixed.I(4*Cell)) {
			(&font.Drawer{Dst: cell, Src: image.Opaque, Face: face, Dot: fixed.P(6, 26)}).DrawString(string(character))
		}
	}
	return New(character, cell.Pix)
}

// alphabetOf returns those glyphs of a TrueType or OpenType file that have ink, and how many it claims to have.
func alphabetOf(file []byte) (inked []Glyph, claimed int) {
	f, err := opentype.Parse(file)
	if err != nil {
		return nil, 0
	}
	for _, character := range Alphabet {
		if index, _ := f.GlyphIndex(nil, character); index != 0 {
			claimed++
			if g := Draw(f, character); g.height > 0 {
				inked = append(inked, g)
			}
		}
	}
	return inked, claimed
}

var goAlphabets = sync.OnceValue(func() (glyphs []Glyph) {
	for _, file := range [][]byte{goregular.TTF, gobold.TTF, goitalic.TTF, gomono.TTF} {
		inked, _ := alphabetOf(file)
		glyphs = append(glyphs, inked...)
	}
	return glyphs
})

// IsDeceptiveFile reports whether a TrueType or OpenType file draws no letters, or many as others.
// Some blank letters are no fault, since a font that is cut down to a document's needs has them.
func IsDeceptiveFile(file []byte) bool {
	inked, claimed := alphabetOf(file)
	return claimed > 0 && (len(inked) == 0 || 4*len(Deceptive(inked, goAlphabets())) > len(inked))
}
