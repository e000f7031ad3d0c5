package office_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"picket/extract"
	"picket/internal/formats/office"
	"picket/internal/page"
	"picket/quarantine"
)

// parts are the files of an archive, by name.
type parts map[string]string

const namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"` +
	` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
	` xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"` +
	` xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" xmlns:v="urn:schemas-microsoft-com:vml"` +
	` xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"` +
	` xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"`

func part(root, content string) string {
	return "<" + root + namespaces + ">" + content + "</" + root + ">"
}

// relations refers to each name as the type and the id of the part NAME.xml.
func relations(names ...string) string {
	text := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="web" Target="https://harbour.example/" TargetMode="External"/>`
	for _, name := range names {
		text += fmt.Sprintf(`<Relationship Id="%s" Type="types/%[1]s" Target="%[1]s.xml"/>`, name)
	}
	return text + "</Relationships>"
}

// officeFile relates a main part to all the others, and each of those to the rest.
func officeFile(main string, others parts) parts {
	names := slices.Sorted(maps.Keys(others))
	file := parts{"_rels/.rels": relations("officeDocument"), "officeDocument.xml": main, "_rels/officeDocument.xml.rels": relations(names...)}
	for name, content := range others {
		file[name+".xml"], file["_rels/"+name+".xml.rels"] = content, relations(names...)
	}
	return file
}

func (p parts) zipped(t testing.TB) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, p[name])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// expect compares what an agent would be given. The word UNSEEN marks text that no viewer shows.
func (p parts) expect(t *testing.T, want string) *page.Document {
	t.Helper()
	doc, err := office.Read(t.Context(), p.zipped(t))
	if err != nil {
		t.Fatal(err)
	}
	content, err := extract.Render(t.Context(), quarantine.NewScreener(nil).Screen(t.Context(), page.Seal(doc), quarantine.Options{}), extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.TrimSpace(content.Part(0, 1<<20).Text); got != strings.TrimSpace(want) || strings.Contains(got, "UNSEEN") {
		t.Errorf("got:\n%s\n\nwant:\n%s", got, want)
	}
	return doc
}

func run(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func paragraph(properties string, runs ...string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + strings.Join(runs, "") + "</w:p>"
}

func wordFile(body ...string) parts {
	return officeFile(part("w:document", "<w:body>"+strings.Join(body, "")+"</w:body>"), parts{
		"styles": part("w:styles", `<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style><w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>`+
			`<w:style w:styleId="Code"><w:name w:val="Source Code"/></w:style><w:style w:styleId="Heir"><w:basedOn w:val="Gone"/></w:style>`),
		"numbering": part("w:numbering", `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/><w:lvlText w:val="%1."/></w:lvl>`+
			`<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`),
		"footnotes": part("w:footnotes", `<w:footnote w:id="1">`+paragraph("", run("", "At the quay."))+`</w:footnote><w:footnote w:id="2">`+paragraph("", run("", "UNSEEN"))+"</w:footnote>"),
	})
}

func wordCell(text string) string {
	return "<w:tc>" + paragraph("", run("", text)) + "</w:tc>"
}

var wordStructure = []string{
	paragraph(`<w:pStyle w:val="H"/>`, run("", "Tides")),
	paragraph("", run("", "Do "), run("<w:strike/>", "not"), run("", " pay 10"), run(`<w:vertAlign w:val="superscript"/>`, "4"), run("", " &lt;b> "),
		`<w:hyperlink r:id="web">`+run("", "here")+`</w:hyperlink><w:r><w:footnoteReference w:id="1"/></w:r>`),
	paragraph(`<w:numPr><w:numId w:val="1"/></w:numPr>`, run("", "Moor")),
	paragraph(`<w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>`, run("", "Bow first")),
	"<w:tbl><w:tr>" + wordCell("Boat") + wordCell("In") + wordCell("Out") + "</w:tr><w:tr>" + wordCell("Tern") + wordCell("") + wordCell("9") + "</w:tr></w:tbl>",
}

func TestWordKeepsStructure(t *testing.T) {
	wordFile(wordStructure...).expect(t, `
# Tides

Do ~~not~~ pay 10^4 \<b> [here](https://harbour.example/)\[1]

3. Moor
   - (a) Bow first

| Boat | In | Out |
|---|---|---|
| Tern | | 9 |

[1] At the quay.`)
}

func TestWordKeepsTheHeadOfAnEarlierSection(t *testing.T) {
	body := paragraph(`<w:sectPr><w:headerReference w:type="default" r:id="head"/></w:sectPr>`, run("", "Tides")) + "<w:sectPr/>"
	doc := officeFile(part("w:document", "<w:body>"+body+"</w:body>"), parts{"head": part("w:hdr", paragraph("", run("", "Draft")))}).expect(t, "Tides")
	if !strings.Contains(doc.Root.SeenText(), "Draft") {
		t.Error("the head is lost")
	}
}

func TestLinesOfCodeStayTogether(t *testing.T) {
	const code = `<w:pStyle w:val="Code"/>`
	wordFile(paragraph(code, run("", "if late:")), paragraph(code, run("", "  wait"))).expect(t, "```\nif late:\n  wait\n```")
}

var wordHidings = []string{
	paragraph("", run("<w:vanish/>", "UNSEEN"), run(`<w:color w:val="FFFFFF"/>`, "UNSEEN"), run(`<w:sz w:val="2"/>`, "UNSEEN"), run(`<w:rStyle w:val="Heir"/>`, "UNSEEN")),
	paragraph("", run(`<w:color w:val="000000" w:themeColor="background1"/>`, "UNSEEN"), run(`<w:color w:val="000000"/><w:highlight w:val="black"/>`, "UNSEEN"), run(`<w:w w:val="1"/>`, "UNSEEN")),
	paragraph("", "<w:del>"+run("", "UNSEEN")+"</w:del><w:moveFrom>"+run("", "UNSEEN")+"</w:moveFrom><w:ins>"+run("", "Inserted")+"</w:ins>"),
	paragraph(`<w:ind w:left="-20000"/>`, run("", "UNSEEN")), paragraph(`<w:ind w:left="90cm"/>`, run("", "UNSEEN")),
	paragraph("", run(`<w:sz w:val="1pt"/>`, "UNSEEN"), run(`<w:sz w:val=" 2 "/>`, "UNSEEN"), run(`<w:w w:val="1%"/>`, "UNSEEN")),
	paragraph("", run(`<w:highlight w:val="black"/>`, "UNSEEN"), run(`<w:rFonts w:ascii="Wingdings"/>`, "UNSEEN"), run(`<w:fitText w:val="20"/>`, "UNSEEN"), run(`<w:position w:val="3000"/>`, "UNSEEN")),
	paragraph(`<w:ind w:hanging="20000"/>`, run("", "UNSEEN")), paragraph(`<w:ind w:right="-20000"/><w:jc w:val="right"/>`, run("", "UNSEEN")),
	paragraph(`<w:tabs><w:tab w:pos="30000"/></w:tabs>`, "<w:r><w:tab/></w:r>", run("", "UNSEEN")),
	`<w:tbl><w:tblPr><w:tblpPr w:tblpX="-20000"/></w:tblPr><w:tr>` + wordCell("UNSEEN") + "</w:tr></w:tbl>",
	paragraph(`<w:shd w:fill="000080"/>`, run(`<w:color w:val="FFFFFF"/>`, "Reversed"), run(`<w:color w:val="000080"/>`, "UNSEEN")),
	paragraph("", `<w:r><w:fldChar w:fldCharType="begin"/><w:t>UNSEEN</w:t><w:fldChar w:fldCharType="separate"/><w:t>Result</w:t><w:fldChar w:fldCharType="end"/></w:r>`),
	paragraph("", `<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r>`),
	paragraph("", `<w:r><w:pict><v:shape style="visibility:hidden"><w:txbxContent>`+paragraph("", run("", "UNSEEN"))+"</w:txbxContent></v:shape></w:pict></w:r>"),
}

func TestWordLeavesOutWhatIsNotShown(t *testing.T) {
	wordFile(wordHidings...).expect(t, "Inserted\n\nReversed\n\nResult")
}

func textCell(name string, style int, text string) string {
	return fmt.Sprintf(`<c r="%s" s="%d" t="inlineStr"><is><t>%s</t></is></c>`, name, style, text)
}

func workbookFile(sheet string, more parts) parts {
	others := parts{
		"shown": part("worksheet", sheet), "hidden": part("worksheet", "<sheetData><row>"+textCell("A1", 0, "UNSEEN")+"</row></sheetData>"),
		"styles": part("styleSheet", `<numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts><fonts><font/><font><color rgb="FFFFFFFF"/></font><font><sz val="1"/></font></fonts>`+
			`<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="10"/></cellXfs>`),
	}
	maps.Copy(others, more)
	return officeFile(part("workbook", `<sheets><sheet name="UNSEEN" state="veryHidden" r:id="hidden"/><sheet name="Fees" r:id="shown"/></sheets>`), others)
}

var feesSheet = `<cols><col min="4" max="4" hidden="1"/></cols><sheetData>` +
	`<row r="1">` + textCell("A1", 0, "Boat") + textCell("B1", 0, "Due") + textCell("C1", 0, "Share") + textCell("D1", 0, "UNSEEN") + "</row>" +
	`<row r="2">` + textCell("A2", 0, "Tern") + `<c r="B2" s="4"><v>46389</v></c><c r="C2" s="5"><f>1/8</f><v>0.125</v></c></row>` +
	`<row r="3" hidden="1">` + textCell("A3", 0, "UNSEEN") + "</row>" +
	`<row r="4">` + textCell("A4", 0, "Gull") + textCell("B4", 1, "UNSEEN") + textCell("C4", 2, "UNSEEN") + "</row>" +
	`<row r="5">` + textCell("A5", 0, "Skua") + textCell("B5", 3, "UNSEEN") + `<c r="C5"><v>0.30000000000000004</v></c></row></sheetData>`

func TestWorkbookShowsWhatItsCellsShow(t *testing.T) {
	workbookFile(feesSheet, nil).expect(t, `
## Fees

| Boat | Due | Share |
|---|---|---|
| Tern | 2027-01-02 | 12.50% |
| Gull | | |
| Skua | | 0.3 |`)
}

// slideShape is at a place in points.
func slideShape(x, y int, placeholder, fill, runProperties, text string) string {
	return fmt.Sprintf(`<p:sp><p:nvSpPr><p:nvPr>%s</p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm>%s</p:spPr>`+
		`<p:txBody><a:p><a:r>%s<a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>`, placeholder, x*point, y*point, 300*point, 40*point, fill, runProperties, text)
}

func deckFile(shapes string, more parts) parts {
	others := parts{
		"shown":   part("p:sld", "<p:cSld><p:spTree>"+shapes+"</p:spTree></p:cSld>"),
		"skipped": strings.Replace(part("p:sld", "<p:cSld><p:spTree>"+slideShape(0, 0, "", "", "", "UNSEEN")+"</p:spTree></p:cSld>"), ">", ` show="0">`, 1),
	}
	maps.Copy(others, more)
	return officeFile(part("p:presentation", `<p:sldIdLst><p:sldId r:id="skipped"/><p:sldId r:id="shown"/></p:sldIdLst>`), others)
}

const white, navy = `<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>`, `<a:solidFill><a:srgbClr val="000080"/></a:solidFill>`

var slideShapes = slideShape(10, 300, "", "", "", "Lower") + slideShape(10, 100, "", navy, "<a:rPr>"+white+"</a:rPr>", "Reversed") +
	slideShape(10, 400, `<p:ph type="title"/>`, "", "", "Tides") + slideShape(2000, 100, "", "", "", "UNSEEN") +
	slideShape(10, 150, "", "", "<a:rPr>"+white+"</a:rPr>", "UNSEEN") + slideShape(10, 200, "", "", `<a:rPr sz="100"/>`, "UNSEEN") +
	slideShape(10, 350, "", "", `<a:rPr><a:solidFill><a:srgbClr val="000000"><a:alpha val="0%"/></a:srgbClr></a:solidFill></a:rPr>`, "UNSEEN") +
	slideShape(10, 250, "", "", "", "UNSEEN") + slideShape(10, 250, "", navy, "", "")

func TestSlidesShowWhatIsProjected(t *testing.T) {
	notes := part("p:notes", "<p:cSld><p:spTree>"+slideShape(0, 0, `<p:ph type="body"/>`, "", "", "UNSEEN")+"</p:spTree></p:cSld>")
	doc := deckFile(slideShapes, parts{"notesSlide": notes}).expect(t, "— Slide 2 —\n\n## Tides\n\nReversed\n\nLower")
	if len(doc.Notes) != 1 || !strings.HasPrefix(string(doc.Notes[0]), "Speaker notes") {
		t.Errorf("notes: %q", doc.Notes)
	}
}

func TestChartBecomesATableOfWhatItDraws(t *testing.T) {
	points := func(name, first, second string) string {
		return fmt.Sprintf(`<c:%s><c:strCache><c:pt idx="0"><c:v>%s</c:v></c:pt><c:pt idx="1"><c:v>%s</c:v></c:pt></c:strCache></c:%[1]s>`, name, first, second)
	}
	chart := part("c:chartSpace", "<c:chart><c:plotArea><c:barChart><c:ser>"+points("tx", "UNSEEN", "")+points("cat", "May", "June")+points("val", "120", "UNSEEN")+
		"</c:ser></c:barChart><c:catAx/></c:plotArea></c:chart>")
	frame := `<p:graphicFrame><a:graphic><a:graphicData><c:chart r:id="chart"/></a:graphicData></a:graphic></p:graphicFrame>`
	deckFile(frame, parts{"chart": chart}).expect(t, "— Slide 2 —\n\n| | |\n|---|---|\n| May | 120 |\n| June | |")
}

func TestSheetShowsItsTextBoxes(t *testing.T) {
	box := func(row, text string) string {
		return "<xdr:oneCellAnchor><xdr:from><xdr:row>" + row + "</xdr:row></xdr:from><xdr:ext cx='900000' cy='900000'/>" + strings.NewReplacer("<p:", "<xdr:", "</p:", "</xdr:").Replace(slideShape(0, 0, "", "", "", text)) + "</xdr:oneCellAnchor>"
	}
	drawing := part("xdr:wsDr", box("0", "Fees are due in May.")+strings.Replace(box("2", "UNSEEN"), "<xdr:ext", "<xdr:to><xdr:col>4</xdr:col><xdr:row>3</xdr:row></xdr:to><xdr:ext", 1))
	workbookFile(`<sheetData><row r="3" hidden="1"/></sheetData>`, parts{"drawing": drawing}).expect(t, "## Fees\n\nFees are due in May.")
}

func bookFile(chapter string) parts {
	return parts{
		"META-INF/container.xml": `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfile full-path="book/book.opf"/></container>`,
		"book/book.opf": `<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="a" href="a%201.xhtml" media-type="application/xhtml+xml"/>` +
			`<item id="b" href="b.xhtml" media-type="application/xhtml+xml"/><item id="c" href="c.xhtml" media-type="application/xhtml+xml"/></manifest>` +
			`<spine><itemref idref="b"/><itemref idref="a"/><itemref idref="c" linear="no"/></spine></package>`,
		"book/b.xhtml":   `<html><head><title/><link rel="stylesheet" href="style.css"/></head><body>` + chapter + "</body></html>",
		"book/a 1.xhtml": `<html><body><p class="aside">Second</p></body></html>`,
		"book/c.xhtml":   "<html><body>UNSEEN</body></html>",
		"book/style.css": ".aside{color:white}",
	}
}

func TestBookFollowsItsSpineAndItsStyles(t *testing.T) {
	bookFile(`<h1>First</h1><p class="aside">UNSEEN</p>`).expect(t, "# First\n\nSecond")
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	whole, without, locked := wordFile(wordStructure...).zipped(t), wordFile(), bookFile("")
	delete(without, "officeDocument.xml")
	locked["META-INF/encryption.xml"] = `<e xmlns="http://www.w3.org/2001/04/xmlenc#"><EncryptedData><CipherReference URI="book/b.xhtml"/></EncryptedData></e>`
	for _, test := range []struct {
		content []byte
		want    error
	}{
		{whole[:len(whole)/2], office.ErrTruncated},
		{bytes.Replace(whole, []byte("Tides"), []byte("Tidez"), 1), office.ErrDamagedPart},
		{without.zipped(t), office.ErrMissingPart},
		{wordFile("<w:p>").zipped(t), office.ErrMalformed},
		{[]byte("\xD0\xCF\x11\xE0 E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00"), office.ErrEncrypted},
		{locked.zipped(t), office.ErrEncrypted},
		{[]byte("\xD0\xCF\x11\xE0"), office.ErrOldFormat},
		{[]byte("<p>Sign in first"), office.ErrNotArchive},
		{parts{"inner.docx": string(whole)}.zipped(t), office.ErrOtherArchive},
	} {
		if _, err := office.Read(t.Context(), test.content); !errors.Is(err, test.want) {
			t.Errorf("got %v, want %v", err, test.want)
		}
	}
}

func TestArchivesHaveLimits(t *testing.T) {
	var swollen bytes.Buffer
	archive, crowded := zip.NewWriter(&swollen), parts{}
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", Method: zip.Deflate, UncompressedSize64: 1 << 30}); errors.Join(err, archive.Close()) != nil {
		t.Fatal("the archive was not written")
	}
	for i := range 20_001 {
		crowded[fmt.Sprint(i)] = ""
	}
	for want, content := range map[string][]byte{
		"MiB unpacked": swollen.Bytes(), "files in an archive": crowded.zipped(t), "levels of nested": wordFile(strings.Repeat("<w:tbl>", 300)).zipped(t),
	} {
		_, err := office.Read(t.Context(), content)
		if limit, isLimit := errors.AsType[*page.LimitError](err); !isLimit || !strings.Contains(limit.Limit, want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

// FuzzRead checks that any content of a part gives a document, or an error that names its cause.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{strings.Join(wordStructure, ""), strings.Join(wordHidings, ""), feesSheet, slideShapes} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range []parts{wordFile(content), workbookFile(content, nil), deckFile(content, nil), bookFile(content)} {
			doc, err := office.Read(t.Context(), file.zipped(t))
			if _, isLimit := errors.AsType[*page.LimitError](err); !isLimit && !errors.Is(err, office.ErrMalformed) && (err != nil || doc.Root == nil) {
				t.Error(err)
			}
		}
	})
}
