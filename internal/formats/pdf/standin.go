package pdf

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"slices"
	"sync"
	"testing/fstest"
	"unicode"

	"golang.org/x/image/font/gofont/goregular"

	"picket/internal/glyph"
)

// standInSign is what the stand-in font draws for a character that it lacks.
const standInSign = '□'

// standInFonts is all the files that PDFium sees: the Go font, declared to cover Chinese, Japanese and
// Korean. Text in such a font that is not embedded is then drawn as boxes, whose visibility can be judged.
var standInFonts = sync.OnceValue(func() fs.FS {
	// A table's record is its name, checksum, offset and length.
	const offsetAt, lengthAt, codePagesAt, eastAsian = 8, 12, 78, 0b11111 << 17
	order, data := binary.BigEndian, slices.Clone(goregular.TTF)
	metrics := order.Uint32(data[bytes.Index(data, []byte("OS/2"))+offsetAt:])
	order.PutUint32(data[metrics+codePagesAt:], eastAsian)
	record, characters := data[bytes.Index(data, []byte("cmap")):], standInCharacters()
	order.PutUint32(record[offsetAt:], uint32(len(data)))
	order.PutUint32(record[lengthAt:], uint32(len(characters)))
	return fstest.MapFS{"usr/share/fonts/stand-in.ttf": {Data: append(data, characters...)}}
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
	// One subtable, for Windows and all of Unicode, at offset 12; then its format, length, language and count.
	header := []uint32{1, 3<<16 | 10, 12, 13 << 16, uint32(16 + 12*len(ranges)), 0, uint32(len(ranges))}
	table, _ := binary.Append(nil, binary.BigEndian, header)
	table, _ = binary.Append(table, binary.BigEndian, ranges)
	return table
}

var standInBox = sync.OnceValue(func() glyph.Glyph { return goGlyph(standInSign) })

func isStandIn(drawn *glyph.Glyph) bool {
	box := standInBox()
	return drawn.Likeness(&box) > 0.6
}
