package sight

import (
	"bytes"
	"encoding/binary"
	"testing"
	"unicode"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

// fontMappings say which letter each test font draws for a character.
var fontMappings = map[string]func(rune) rune{
	"honest":    func(r rune) rune { return r },
	"capitals":  unicode.ToUpper,
	"blank":     func(rune) rune { return ' ' },
	"identical": func(rune) rune { return 'x' },
	"cipher": func(r rune) rune {
		if unicode.IsLetter(r) {
			return 'a' + (unicode.ToLower(r)-'a'+7)%26
		}
		return r
	},
	"swapped-digits": func(r rune) rune {
		if swapped, ok := map[rune]rune{'4': '7', '7': '4'}[r]; ok {
			return swapped
		}
		return r
	},
}

// remappedFont returns the Go font with a new character map for ASCII.
func remappedFont(tb testing.TB, draws func(rune) rune) []byte {
	parsed, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		tb.Error(err)
		return nil
	}
	glyphOf := func(r rune) uint16 {
		glyph, _ := parsed.GlyphIndex(nil, r)
		return uint16(glyph)
	}
	const first, last, format12 = ' ', '~', 12
	count := uint32(last - first + 1)
	table := []uint32{1, 3<<16 | 10, 12, format12 << 16, 16 + 12*count, 0, count}
	for r := first; r <= last; r++ {
		table = append(table, uint32(r), uint32(r), uint32(glyphOf(draws(r))))
	}
	font := withTable(goregular.TTF, "cmap", "cmap", table)
	// The ligature takes the place of a table that only tunes smoothing.
	return withTable(font, "gasp", "GSUB", ligature(glyphOf, "home", '#'))
}

// withTable returns a font with one table replaced.
func withTable(font []byte, old, tag string, table any) []byte {
	font = append(bytes.Clone(font), make([]byte, -len(font)&3)...)
	_, entry, _ := bytes.Cut(font, []byte(old))
	binary.BigEndian.PutUint32(entry[4:], uint32(len(font)))
	binary.BigEndian.PutUint32(entry[8:], uint32(binary.Size(table)))
	font, _ = binary.Append(font, binary.BigEndian, table)
	return bytes.Replace(font, []byte(old), []byte(tag), 1)
}

// ligature returns a GSUB table that draws one word as one character, as an icon font does.
func ligature(glyphOf func(rune) uint16, word string, icon rune) []uint16 {
	table := []uint16{
		1, 0, 10, 30, 44, // version, and where the next three lists start
		1, 'D'<<8 | 'F', 'L'<<8 | 'T', 8, 4, 0, 0, 0xffff, 1, 0, // one script, with one feature
		1, 'l'<<8 | 'i', 'g'<<8 | 'a', 8, 0, 1, 0, // that feature, with one lookup
		1, 4, 4, 0, 1, 8, // that lookup, of ligatures
		1, 8, 1, 14, 1, 1, glyphOf(rune(word[0])), // those that start with the first letter
		1, 4, glyphOf(icon), uint16(len(word)),
	}
	for _, r := range word[1:] {
		table = append(table, glyphOf(r))
	}
	return table
}
