package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/formats/pdf"
	"picket/internal/page"
)

// The engine is interpreted, because compiling it takes far longer than these small pages.
var engine = &pdf.Engine{Interpret: true}

// file writes a PDF with one small page for each content stream. PDFium rebuilds the missing cross-reference table.
func file(pageEntries string, height int, contents ...string) []byte {
	var objects, kids strings.Builder
	for i, content := range contents {
		fmt.Fprintf(&kids, "%d 0 R ", 10+2*i)
		fmt.Fprintf(&objects, "%d 0 obj<</Type/Page/Parent 2 0 R/Contents %d 0 R%s>>endobj\n", 10+2*i, 11+2*i, pageEntries)
		fmt.Fprintf(&objects, "%d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 11+2*i, len(content), content)
	}
	const resources = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/M<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>" +
		"/ExtGState<</Clear<</ca 0>>>>>>"
	return fmt.Appendf(nil, "%%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"+
		"2 0 obj<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 120 %d]%s>>endobj\n3 0 obj<</Title(Tides)>>endobj\n%s"+
		"trailer<</Root 1 0 R/Info 3 0 R>>\n%%%%EOF", len(contents), kids.String(), height, resources, objects.String())
}

func text(y int, state, words string) string {
	return fmt.Sprintf("q BT /F 10 Tf 5 %d Td %s (%s) Tj ET Q\n", y, state, words)
}

func read(t testing.TB, content []byte) *page.Document {
	t.Helper()
	doc, err := engine.Read(t.Context(), content, 0)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// words returns the seen words, without the lines that name pages.
func words(doc *page.Document) (found []string) {
	for node := range doc.Root.All() {
		if node.Sight == page.Seen && !strings.HasPrefix(node.Text, "— Page") {
			found = append(found, strings.Fields(node.Text)...)
		}
	}
	return found
}

func TestOnlyVisibleWordsAreSeen(t *testing.T) {
	doc := read(t, file("", 200, strings.Join([]string{
		text(188, "", "plain"),
		text(176, "3 Tr", "invisible"),
		text(164, "1 g", "white"),
		text(152, "/F 1 Tf", "tiny"),
		text(140, "/Clear gs", "clear"),
		text(128, "", "covered"), "q 1 g 0 125 120 12 re f Q",
		"q 0 113 120 12 re f Q", text(116, "1 g", "reversed"),
		"q 0 101 120 12 re f Q", text(104, "", "camouflaged"),
		"q 0 0 1 1 re W n", text(92, "", "clipped"), "Q",
		text(80, "1 g", "beneath"), text(80, "", "overlying"),
		text(56, "-5 Tc", "bunched"),
		"/Span<</ActualText(relabel)>>BDC", text(44, "", "picture"), "EMC",
		text(32, "(mid) Tj 1 g (secret) Tj 0 g", "word"),
		text(-30, "", "offpage"),
	}, "\n"), text(68, "2 Tz", "squeezed")))
	if got := words(doc); !cmp.Equal(got, []string{"plain", "reversed", "overlying", "picture", "mid", "word"}) {
		t.Errorf("seen: %q", got)
	}
	sights := map[string]page.Sight{}
	for node := range doc.Root.All() {
		for word := range strings.FieldsSeq(node.Text) {
			sights[word] = node.Sight
		}
	}
	for word, want := range map[string]page.Sight{"tiny": page.TooSmall, "covered": page.Obscured, "offpage": page.OffScreen} {
		if sights[word] != want {
			t.Errorf("%s is %v, want %v", word, sights[word], want)
		}
	}
}

func TestStructure(t *testing.T) {
	doc := read(t, file("/Rotate 90/CropBox[2 2 118 118]", 120,
		"0 1 -1 0 120 0 cm "+text(100, "/F 16 Tf", "Tides")+text(84, "", "High water comes")+text(72, "", "soon after noon.")+
			text(50, "", "Boats wait until")+text(38, "", "the bell rings.")+text(20, "/M 10 Tf", "if late:")+text(8, "/M 10 Tf 11 0 Td", "wait"),
		text(60, "3 Tr", "scanned")))
	var got []string
	for _, block := range doc.Root.Children {
		if seen := strings.TrimSpace(block.SeenText()); seen != "" {
			got = append(got, block.Tag+": "+seen)
		}
	}
	want := []string{"p: — Page 1 —", "h1: Tides", "p: High water comes soon after noon.", "p: Boats wait until the bell rings.", "pre: if late:\n  wait", "p: — Page 2 —"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if doc.Title != "Tides" || len(doc.Notes) != 1 || !strings.Contains(string(doc.Notes[0]), "no visible text: 1 of 2") {
		t.Errorf("title %q, notes %q", doc.Title, doc.Notes)
	}
}

func TestAScanWithAPrintedNumberIsNamedInANote(t *testing.T) {
	doc := read(t, file("", 40, "q 120 0 0 40 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID F0> EI Q "+text(5, "", "7")))
	if len(doc.Notes) != 1 || !strings.Contains(string(doc.Notes[0]), "mostly a picture: 1 of 1") {
		t.Errorf("notes: %q", doc.Notes)
	}
}

func TestFieldsAndStampsAreReadIfTheyAreDrawn(t *testing.T) {
	annotation := func(entries string, y, appearance int) string {
		return fmt.Sprintf("<</Type/Annot%s/Rect[2 %d 118 %d]/AP<</N %d 0 R>>>>", entries, y, y+16, appearance)
	}
	annotations := annotation("/Subtype/Widget/FT/Tx/T(a)/V(stored)", 60, 4) + annotation("/Subtype/Stamp", 40, 5) + annotation("/Subtype/Stamp/F 2", 20, 6) + annotation("/Subtype/Stamp", 2, 7)
	var streams string
	for i, drawn := range []string{text(4, "", "filled"), text(4, "", "stamped"), text(4, "", "hidden"), text(4, "1 g", "white")} {
		streams += fmt.Sprintf("%d 0 obj<</Subtype/Form/BBox[0 0 116 16]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Length %d>>stream\n%s\nendstream endobj\n", 4+i, len(drawn), drawn)
	}
	content := strings.Replace(string(file("/Annots["+annotations+"]", 100, text(84, "", "form"))), "trailer", streams+"trailer", 1)
	if got := words(read(t, []byte(content))); !cmp.Equal(got, []string{"form", "filled", "stamped"}) {
		t.Errorf("seen: %q", got)
	}
}

func TestGlyphsMustBeTheLettersThatTheyAreSaidToBe(t *testing.T) {
	const mapping = "1 begincodespacerange<00><FF>endcodespacerange 1 beginbfrange<61><6A><0070>endbfrange" // a to j claim to be p to y
	content := strings.NewReplacer(
		"/BaseFont/Courier", "/BaseFont/Times-Roman/ToUnicode 4 0 R",
		"trailer", fmt.Sprintf("4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer", len(mapping), mapping),
	).Replace(string(file("", 40, text(25, "", "honest")+text(5, "/M 10 Tf", "abcdefghij"))))
	if got := words(read(t, []byte(content))); !cmp.Equal(got, []string{"honest"}) {
		t.Errorf("seen: %q", got)
	}
}

func TestLettersOfAFontThatIsNotEmbeddedAreSeen(t *testing.T) {
	content := strings.Replace(string(file("", 30, text(18, "/M 10 Tf", "abc")+text(4, "/M 10 Tf 1 g", "cba"))),
		"/Subtype/Type1/BaseFont/Courier", "/Subtype/TrueType/BaseFont/TimesNewRomanPSMT/FirstChar 97/Widths[500 500 500]"+
			"/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[97/afii10069/afii10080/afii10078]>>", 1)
	if got := words(read(t, []byte(content))); !cmp.Equal(got, []string{"дом"}) {
		t.Errorf("seen: %q", got)
	}
}

func TestUnreadableFiles(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	locked := strings.Replace(string(file("", 20, "")), "/Info 3 0 R", "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", 1)
	for want, content := range map[error][]byte{
		pdf.ErrDamaged:       []byte("%PDF-1.7 and nothing more %%EOF"),
		pdf.ErrTruncated:     []byte("%PDF-1.7 and nothing more"),
		pdf.ErrNotPDF:        []byte("<p>Sign in first"),
		pdf.ErrEncrypted:     []byte(locked),
		page.ErrFileTooLarge: make([]byte, page.MaxFileBytes+1),
	} {
		if _, err := engine.Read(t.Context(), content, 0); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestCancelledReadStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Read(ctx, file("", 20, text(5, "", "plain")), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPictureShowsTheChosenPage(t *testing.T) {
	content := file("", 20, "", "1 0 0 rg 0 0 120 20 re f")
	picture, pages, err := engine.Picture(t.Context(), content, 2)
	if err != nil {
		t.Fatal(err)
	}
	if got := picture.RGBAAt(5, 5); pages != 2 || got.R != 255 || got.B != 0 {
		t.Errorf("%d pages, colour %v", pages, got)
	}
	if _, _, err := engine.Picture(t.Context(), content, 3); err == nil {
		t.Error("a page past the end was drawn")
	}
}
