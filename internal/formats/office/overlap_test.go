package office_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"picket/internal/formats/office"
	"picket/internal/page"
)

const point = 12700

// floating is a shape, one line high, that is anchored to its paragraph, at a distance in points from the top of it.
func floating(y int, attributes, wrap, content string) string {
	return fmt.Sprintf(`<w:r><w:drawing><wp:anchor %s><wp:positionH relativeFrom="column"><wp:posOffset>0</wp:posOffset></wp:positionH>`+
		`<wp:positionV relativeFrom="paragraph"><wp:posOffset>%d</wp:posOffset></wp:positionV><wp:extent cx="%d" cy="%d"/><wp:%s/>%s</wp:anchor></w:drawing></w:r>`,
		attributes, y*point, 400*point, 12*point, wrap, content)
}

func wordShape(fill string, paragraphs ...string) string {
	return "<wps:wsp><wps:spPr>" + fill + "</wps:spPr><w:txbxContent>" + strings.Join(paragraphs, "") + "</w:txbxContent></wps:wsp>"
}

func line(text string, more ...string) string {
	return paragraph("", append(more, run("", text))...)
}

func pictureOf(t *testing.T, drawn image.Image) string {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, drawn); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWordTextAmongShapes(t *testing.T) {
	const whiteInk, unseen = `<w:color w:val="FFFFFF"/>`, "UNSEEN by anyone"
	pictured := func(name string) string {
		return floating(0, "", "wrapNone", `<pic:pic><pic:blipFill><a:blip r:embed="`+name+`"/></pic:blipFill></pic:pic>`)
	}
	for name, test := range map[string]struct{ body, want string }{
		"under a shape":         {line(unseen, floating(0, "", "wrapNone", wordShape(white))), ""},
		"under a later shape":   {line(unseen) + line("Kept", floating(-12, "", "wrapNone", wordShape(white))), "Kept"},
		"under a low shape":     {line(strings.Repeat(unseen+" ", 10)) + line("Kept", floating(-12, "", "wrapNone", wordShape(white))), "Kept"},
		"under a picture":       {line(unseen, pictured("opaque")), ""},
		"under a clear picture": {line("Kept", pictured("clear")), "Kept"},
		"under an older shape":  {line(unseen, `<w:r><w:pict><v:rect style="position:absolute;width:5in;height:12pt;z-index:1"/></w:pict></w:r>`), ""},
		"under an outline":      {line("Kept", floating(0, "", "wrapNone", wordShape("<a:noFill/>"))), "Kept"},
		"round a shape":         {line("Kept", floating(0, "", "wrapSquare", wordShape(white))), "Kept"},
		"on a shape":            {line(unseen, floating(0, `behindDoc="1"`, "wrapNone", wordShape(strings.Replace(navy, "80", "20", 1))), run(whiteInk, "Kept")), "Kept"},
		"in a covered box": {paragraph("", floating(0, `relativeHeight="2"`, "wrapNone", wordShape(white, line("Kept"))),
			floating(0, `relativeHeight="1"`, "wrapNone", wordShape(white, line(unseen)))), "Kept"},
		"below a box":       {paragraph("", floating(0, "", "wrapSquare", wordShape("", line("Kept"), line(unseen)))), "Kept"},
		"below a fixed row": {`<w:tbl><w:tr><w:trPr><w:trHeight w:val="240" w:hRule="exact"/></w:trPr><w:tc>` + line("Kept") + line(unseen) + "</w:tc></w:tr></w:tbl>", "Kept"},
	} {
		t.Run(name, func(t *testing.T) {
			file, dot := wordFile(line("Before"), test.body, line("After")), image.Rect(0, 0, 1, 1)
			file["opaque.xml"], file["clear.xml"] = pictureOf(t, image.NewGray(dot)), pictureOf(t, image.NewNRGBA(dot))
			file["_rels/officeDocument.xml.rels"] = relations("opaque", "clear")
			file.expect(t, strings.Join(strings.Fields("Before "+test.want+" After"), "\n\n"))
		})
	}
}

func TestCoveredTextIsCountedInANote(t *testing.T) {
	doc := wordFile(line("UNSEEN", floating(0, "", "wrapNone", wordShape(white))), line("After")).expect(t, "After")
	if len(doc.Notes) != 1 || !strings.Contains(string(doc.Notes[0]), "covered or cut off are left out (1)") {
		t.Errorf("notes: %q", doc.Notes)
	}
}

func TestCellsUnderDrawingsOrSqueezedAway(t *testing.T) {
	const long = "UNSEEN, and far too long for the cell that it has been put in"
	row := func(attributes string, cells ...string) string {
		return "<row " + attributes + ">" + strings.Join(cells, "") + "</row>"
	}
	sheet := `<cols><col min="3" max="3" width="1"/></cols><sheetData>` + row(`r="1"`, textCell("A1", 0, "Boat"), textCell("B1", 0, "Fee")) +
		row(`r="2"`, textCell("A2", 0, "Tern"), textCell("B2", 0, "UNSEEN"), textCell("C2", 0, long), textCell("D2", 1, "paid")) +
		row(`r="3"`, textCell("A3", 2, long), `<c r="B3" s="3"><v>1</v></c><c r="C3" s="3"><v>77</v></c>`, textCell("D3", 4, "UNSEEN")) + "</sheetData>"
	styles := part("styleSheet", `<numFmts><numFmt numFmtId="164" formatCode="&quot;not &quot;@"/><numFmt numFmtId="165" formatCode="[=1]&quot;Yes&quot;;[>1]&quot;&quot;"/>`+
		`<numFmt numFmtId="166" formatCode="[White]General"/></numFmts>`+
		`<cellXfs><xf/><xf numFmtId="164"/><xf><alignment shrinkToFit="1"/></xf><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs>`)
	drawing := part("xdr:wsDr", "<xdr:twoCellAnchor><xdr:from><xdr:col>1</xdr:col><xdr:row>1</xdr:row></xdr:from><xdr:to><xdr:col>2</xdr:col><xdr:row>2</xdr:row></xdr:to>"+
		"<xdr:sp><xdr:spPr>"+white+"</xdr:spPr></xdr:sp></xdr:twoCellAnchor>")
	workbookFile(sheet, parts{"drawing": drawing, "styles": styles}).expect(t, "## Fees\n\n| Boat | Fee | | |\n|---|---|---|---|\n| Tern | | | not paid |\n| | Yes | | |")
}

func TestSlideTextAmongShapes(t *testing.T) {
	const unseen = "UNSEEN by anyone here"
	cover := func(x int, fill string) string { return slideShape(x, 100, "", fill, "", "") }
	under := slideShape(310, 100, "", "", "", unseen)
	for name, shapes := range map[string]string{
		"under two shapes":      under + cover(90, white) + cover(390, white),
		"under a turned shape":  under + strings.Replace(cover(310, white), "<a:xfrm>", `<a:xfrm rot="10800000">`, 1),
		"under the background":  under + strings.Replace(cover(310, ""), "<p:sp>", `<p:sp useBgFill="1">`, 1),
		"under a picture":       under + cover(310, `<a:blipFill><a:blip r:embed="shown"><a:alphaModFix amt="100000"/></a:blip></a:blipFill>`),
		"white within a frame":  cover(310, `<a:prstGeom prst="frame"/>`+navy) + slideShape(310, 100, "", "", "<a:rPr>"+white+"</a:rPr>", unseen),
		"pushed off by spaces":  strings.Replace(slideShape(10, 100, "", "", "", strings.Repeat(" ", 200)+unseen), "<a:p>", `<a:bodyPr wrap="none"/><a:p>`, 1),
		"pushed off by spacing": strings.Replace(under, "<a:p>", `<a:p><a:pPr><a:spcAft><a:spcPts val="90000"/></a:spcAft></a:pPr></a:p><a:p>`, 1),
		"in dingbats":           slideShape(10, 100, "", "", `<a:rPr><a:latin typeface="Webdings"/></a:rPr>`, unseen),
	} {
		t.Run(name, func(t *testing.T) {
			deckFile(shapes+slideShape(310, 150, "", "", "", "Kept"), nil).expect(t, "— Slide 2 —\n\nKept")
		})
	}
}

func TestBookKeepsTheNestingOfItsXML(t *testing.T) {
	file := bookFile(`<p hidden=""><span><div>UNSEEN</div></span></p><table hidden="">UNSEEN<tr><b>UNSEEN</b></tr></table><td hidden="">UNSEEN</td>` +
		`<h1 hidden=""><h2>UNSEEN</h2></h1><a hidden=""><a>UNSEEN</a></a><p><div>First</div></p>`)
	file["book/a 1.xhtml"] = `<?xml-stylesheet href="style.css"?><html><body><p class="aside">UNSEEN</p></body></html>`
	file.expect(t, "First")
}

func TestSmallFilesCannotSwell(t *testing.T) {
	strung := part("sst", "<si><t>"+strings.Repeat("a", 1<<20)+"</t></si>")
	for name, file := range map[string]parts{
		"one string in many cells": workbookFile(`<sheetData><row hidden="1">`+strings.Repeat(`<c t="s"><v>0</v></c>`, 10_000)+"</row></sheetData>", parts{"sharedStrings": strung}),
		"one endless tag":          wordFile("<w:p" + strings.Repeat(` a="`+strings.Repeat("a", 1000)+`"`, 5000) + "/>"),
	} {
		_, err := office.Read(t.Context(), file.zipped(t))
		if _, isLimit := errors.AsType[*page.LimitError](err); !isLimit {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
