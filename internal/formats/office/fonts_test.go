package office_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomedium"
)

// cipherFont is an honest font whose characters each take the glyph seven places on.
func cipherFont(t *testing.T) []byte {
	t.Helper()
	file := slices.Clone(gomedium.TTF)
	// One subtable for Windows's Unicode, of format 12, with one range of characters.
	table, err := binary.Append(nil, binary.BigEndian, []uint32{1, 3<<16 | 10, 12, 12 << 16, 28, 0, 1, ' ', '~', 10})
	if err != nil {
		t.Fatal(err)
	}
	_, record, _ := bytes.Cut(file, []byte("cmap"))
	copy(file[binary.BigEndian.Uint32(record[4:]):], table)
	return file
}

func TestFontsInABookAreChecked(t *testing.T) {
	file := bookFile(`<style>@font-face{font-family:a;src:url(a.ttf)}@font-face{font-family:b;src:url(b.ttf)}</style>` +
		`<p style="font-family:a">First</p><p style="font-family:b">UNSEEN</p>`)
	file["book/a.ttf"], file["book/b.ttf"] = string(gomedium.TTF), string(cipherFont(t))
	file.expect(t, "First\n\nSecond")
}

func TestFontsInAWordFileAreChecked(t *testing.T) {
	cipher := cipherFont(t)
	cipher[0], cipher[16] = cipher[0]^1, cipher[16]^1
	body := paragraph("", run(`<w:rFonts w:ascii="A"/>`, "Tides"), run(`<w:rFonts w:ascii="B"/>`, "UNSEEN"))
	officeFile(part("w:document", "<w:body>"+body+"</w:body>"), parts{
		"honest": string(gomedium.TTF), "cipher": string(cipher),
		"fontTable": part("w:fonts", `<w:font w:name="A"><w:embedRegular r:id="honest"/></w:font>`+
			`<w:font w:name="B"><w:embedRegular r:id="cipher" w:fontKey="{00000000-0000-0000-0000-000000000001}"/></w:font>`),
	}).expect(t, "Tides")
}
