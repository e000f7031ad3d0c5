package pdf

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"slices"
	"sync"
	"testing/fstest"
	"unicode"

	imagefont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"

	"picket/internal/glyph"
	"picket/internal/page"
)

// standInSign is what the stand-in font draws for a character that it lacks.
const standInSign = '□'

// standInFonts is all the files that PDFium sees: the Go font, declared to cover Chinese, Japanese and Korean.
// It has Arial's widths, and takes that name since PDFium falls back on Arial for a letter that its own fonts lack.
// Text in a font that is not embedded is then drawn, as boxes if need be, and its visibility can be judged.
var standInFonts = sync.OnceValue(func() fs.FS {
	// A table's record is its name, and after that its checksum, offset and length.
	const offsetAt, lengthAt, codePagesAt, eastAsian = 4, 8, 78, 0b11111 << 17
	order, data := binary.BigEndian, slices.Clone(goregular.TTF)
	_, record, _ := bytes.Cut(data, []byte("OS/2"))
	metrics := order.Uint32(record[offsetAt:])
	order.PutUint32(data[metrics+codePagesAt:], eastAsian)
	replace := func(name string, table []byte) {
		_, record, _ := bytes.Cut(data, []byte(name))
		order.PutUint32(record[offsetAt:], uint32(len(data)))
		order.PutUint32(record[lengthAt:], uint32(len(table)))
		data = append(data, table...)
	}
	replace("cmap", standInCharacters())
	// The format, count and offset of the names; then the platform, encoding, language, kind, length and offset of each.
	names, _ := binary.Append(nil, order, []uint16{0, 2, 30, 1, 0, 0, 1, 5, 0, 1, 0, 0, 2, 7, 5})
	replace("name", append(names, "ArialRegular"...))
	return fstest.MapFS{"usr/share/fonts/stand-in.ttf": {Data: data}}
})

// standInCharacters returns a cmap table of format 13, in which each range of characters shares a glyph.
func standInCharacters() []byte {
	const ideographicSpace, lastIdeograph = 0x3000, 0x3FFFF
	var ranges [][3]uint32
	for character := ' '; character <= ideographicSpace+1; character++ {
		index, _ := goFont().GlyphIndex(nil, character)
		if unicode.IsSpace(character) {
			index, _ = goFont().GlyphIndex(nil, ' ')
		} else if index == 0 {
			index, _ = goFont().GlyphIndex(nil, standInSign)
		}
		if len(ranges) == 0 || ranges[len(ranges)-1][2] != uint32(index) {
			ranges = append(ranges, [3]uint32{uint32(character), 0, uint32(index)})
		}
		ranges[len(ranges)-1][1] = uint32(character)
	}
	ranges[len(ranges)-1][1] = lastIdeograph
	// One subtable at offset 20 serves both of Windows's Unicode encodings; then its format, length, language and count.
	header := []uint32{2, 3<<16 | 1, 20, 3<<16 | 10, 20, 13 << 16, uint32(16 + 12*len(ranges)), 0, uint32(len(ranges))}
	table, _ := binary.Append(nil, binary.BigEndian, header)
	table, _ = binary.Append(table, binary.BigEndian, ranges)
	return table
}

var standInBox = sync.OnceValue(func() glyph.Glyph { return glyph.Draw(goFont(), standInSign) })

// isStandIn reports whether a character is drawn as a box because the stand-in font lacks it.
func isStandIn(character rune, drawn *glyph.Glyph) bool {
	box := standInBox()
	index, _ := goFont().GlyphIndex(nil, character)
	return index == 0 && drawn.Likeness(&box) > 0.6
}

// fitStandIn gives a letter that its font lacks the box of the stand-in's glyph. PDFium gives it one with no height.
func (l *letter) fitStandIn(character rune) {
	const unitsPerEm = 1000
	if l.Angle != 0 || l.box.Height() > l.Size/100 {
		return
	}
	index, _ := goFont().GlyphIndex(nil, character)
	if index == 0 {
		index, _ = goFont().GlyphIndex(nil, standInSign)
	}
	if ink, _, err := goFont().GlyphBounds(nil, index, unitsPerEm, imagefont.HintingNone); err == nil {
		points := func(p fixed.Point26_6) page.Point {
			return l.Origin.Plus(page.Point{float64(p.X) * l.Size / unitsPerEm, float64(p.Y) * l.Size / unitsPerEm})
		}
		l.box = page.Rect{Min: points(ink.Min), Max: points(ink.Max)}
	}
}
