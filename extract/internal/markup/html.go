package markup

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"

	"picket/extract/internal/blocks"
)

// policy allows what htmlWriter writes and nothing else. No image is among it,
// since a client would fetch one by itself.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "code", "blockquote", "ul", "ol", "li", "dl", "dt", "dd",
		"table", "tr", "th", "td", "hr", "br", "strong", "em", "del", "sup", "sub")
	p.AllowAttrs("href").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto", "tel", "ftp")
	p.AllowRelativeURLs(true)
	p.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("th", "td")
	p.AllowAttrs("value").Matching(bluemonday.Integer).OnElements("li")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[a-z0-9+#-]+$`)).OnElements("code")
	return p
})

var styleTags = [...]struct {
	style blocks.Style
	tag   string
}{
	{blocks.Struck, "del"}, {blocks.Bold, "strong"}, {blocks.Italic, "em"},
	{blocks.Superscript, "sup"}, {blocks.Subscript, "sub"}, {blocks.Monospace, "code"},
}

// HTML writes a fragment of HTML, with no style, script, form or image in it.
func HTML(page []blocks.Block) *Document {
	var w htmlWriter
	w.writeBlocks(page)
	w.flush()
	return w.document()
}

// htmlWriter passes everything through bluemonday last. It does so a block at a
// time, so that offsets are those of the sanitised text.
type htmlWriter struct {
	output
	pending strings.Builder
}

func (w *htmlWriter) put(parts ...string) {
	for _, part := range parts {
		w.pending.WriteString(part)
	}
}

func (w *htmlWriter) flush() {
	w.write(policy().Sanitize(w.pending.String()))
	w.pending.Reset()
}

func (w *htmlWriter) separate() {
	w.put("\n")
	w.flush()
	w.allowBreak()
}

func (w *htmlWriter) writeBlocks(list []blocks.Block) {
	for i := range list {
		if i > 0 {
			w.separate()
		}
		if isInGlossary(list, i) && !isInGlossary(list, i-1) {
			w.put("<dl>")
		}
		w.writeBlock(&list[i])
		if isInGlossary(list, i) && !isInGlossary(list, i+1) {
			w.put("</dl>")
		}
	}
}

func isInGlossary(list []blocks.Block, i int) bool {
	return i >= 0 && i < len(list) && (list[i].Kind == blocks.Term || list[i].Kind == blocks.Definition)
}

func (w *htmlWriter) writeBlock(block *blocks.Block) {
	switch block.Kind {
	case blocks.Paragraph:
		w.writeLine("p", "", block.Line)
	case blocks.Term:
		w.writeLine("dt", "", block.Line)
		w.held = true
	case blocks.Heading:
		w.flush()
		w.addHeading(block)
		w.writeLine("h"+strconv.Itoa(block.Level), "", block.Line)
		w.held = true
	case blocks.Code:
		class := ""
		if block.Language != "" {
			class = ` class="language-` + block.Language + `"`
		}
		w.put("<pre><code", class, ">", html.EscapeString(block.Line.Text), "</code></pre>")
	case blocks.Quote:
		w.writeContainer("blockquote", "", block.Children)
	case blocks.Definition:
		w.writeContainer("dd", "", block.Children)
	case blocks.List:
		w.writeList(block)
	case blocks.Table:
		w.writeTable(block)
	case blocks.Rule:
		w.put("<hr>")
	case blocks.Item: // written by its list
	}
}

func (w *htmlWriter) writeContainer(tag, attrs string, children []blocks.Block) {
	if len(children) == 1 && children[0].Kind == blocks.Paragraph {
		w.writeLine(tag, attrs, children[0].Line)
		return
	}
	w.put("<", tag, attrs, ">")
	w.writeBlocks(children)
	w.put("</", tag, ">")
}

func (w *htmlWriter) writeList(list *blocks.Block) {
	tag := "ul"
	if list.Ordered {
		tag = "ol"
	}
	w.put("<", tag, ">")
	expected := 1
	for i, item := range list.Children {
		if i > 0 {
			w.separate()
		}
		attrs := ""
		if list.Ordered && item.Number != expected {
			attrs = numberAttr("value", item.Number)
		}
		expected = item.Number + 1
		w.writeContainer("li", attrs, item.Children)
	}
	w.put("</", tag, ">")
}

func (w *htmlWriter) writeTable(table *blocks.Block) {
	w.put("<table>")
	for i, row := range table.Rows {
		if i > 0 {
			w.separate()
		}
		w.put("<tr>")
		for _, cell := range row {
			if !cell.Covered {
				w.writeCell(cell)
			}
		}
		w.put("</tr>")
	}
	w.put("</table>")
}

func (w *htmlWriter) writeCell(cell blocks.Cell) {
	tag, attrs := "td", ""
	if cell.Header {
		tag = "th"
	}
	if cell.Columns > 1 {
		attrs += numberAttr("colspan", cell.Columns)
	}
	if cell.Rows > 1 {
		attrs += numberAttr("rowspan", cell.Rows)
	}
	w.writeLine(tag, attrs, cell.Line)
}

func numberAttr(name string, value int) string { return " " + name + `="` + strconv.Itoa(value) + `"` }

func (w *htmlWriter) writeLine(tag, attrs string, line blocks.Line) {
	w.put("<", tag, attrs, ">")
	start := 0
	for i, run := range line.Runs {
		text := line.Text[start:run.End]
		start = run.End
		if run.Href != "" && (i == 0 || line.Runs[i-1].Href != run.Href) {
			w.put(`<a href="`, html.EscapeString(strings.ReplaceAll(run.Href, " ", "%20")), `">`)
		}
		words := strings.TrimRight(text, " \n")
		w.writeStyled(words, run.Style)
		if run.Href != "" && (i == len(line.Runs)-1 || line.Runs[i+1].Href != run.Href) {
			w.put("</a>")
		}
		w.writeStyled(text[len(words):], 0)
	}
	w.put("</", tag, ">")
}

func (w *htmlWriter) writeStyled(text string, style blocks.Style) {
	text = strings.ReplaceAll(html.EscapeString(text), "\n", "<br>")
	for _, styled := range styleTags {
		if style&styled.style != 0 {
			text = "<" + styled.tag + ">" + text + "</" + styled.tag + ">"
		}
	}
	w.put(text)
}
