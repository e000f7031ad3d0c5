package extract_test

import (
	"bytes"
	"flag"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"picket/extract"
)

var forgeryRounds = flag.Int("forgery-rounds", 700, "random pages for each test of forged structure")

var markupFragments = []string{
	"a", "b c", "7", "é", " ", " ", "#", "## ", "-", "- ", "+ ", "*", "**", "_", "__", "~", "~~", "`", "```", "~~~", "\\", "!", "[", "]", "(", ")",
	"![", "](", "]:", "[x] ", "<", ">", "> ", "<img src=x>", "</p>", "<!--", "<1@b.c>", "&", "amp;", "#35;", "|", "---", "===", ":", "1.", "2) ", "=", "/u", "{", "^",
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range 1 + random.IntN(6) {
		text.WriteString(markupFragments[random.IntN(len(markupFragments))])
	}
	return text.String()
}

// parse returns what a GitHub Flavored Markdown parser makes of the output.
func parse(t *testing.T, markdown string) *goquery.Selection {
	t.Helper()
	parser := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()),
	)
	var rendered bytes.Buffer
	if err := parser.Convert([]byte(markdown), &rendered); err != nil {
		t.Fatal(err)
	}
	return bodyOf(t, rendered.String())
}

func bodyOf(t *testing.T, source string) *goquery.Selection {
	t.Helper()
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Find("body")
}

// structure lists the tags below a selection, with the targets of links.
func structure(body *goquery.Selection, ignored string) string {
	return strings.Join(body.Find("*").Not(ignored).Map(func(_ int, s *goquery.Selection) string {
		return goquery.NodeName(s) + s.AttrOr("href", "")
	}), " ")
}

func fill(template string, random *rand.Rand) string {
	for strings.Contains(template, "%") {
		// The letter keeps the place from being empty.
		text := []string{randomText(random) + "z", "z" + randomText(random), randomText(random) + "z" + randomText(random)}[random.IntN(3)]
		template = strings.Replace(template, "%", html.EscapeString(text), 1)
	}
	return template
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func TestPageTextReadsBackAsTheSameText(t *testing.T) {
	templates := []string{
		"<p>%</p>", "<p>%<br>%<br>%</p>", "<p>%</p><p>%</p>", "<h2>%</h2>", "<ul><li>%</li><li>%<br>%</li></ul>",
		"<blockquote><p>%</p></blockquote>", "<pre><code>%\n%</code></pre>", "<p>%<code>%</code>%</p>",
		`<p>%<a href="https://example.com/x">%</a>%</p>`, `<p><a href="https://example.com/x"><code>%</code></a>%</p>`,
		"<table><thead><tr><th>%<th>%<tbody><tr><td>%<td><code>%</code></table>",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for round := range *forgeryRounds {
		source := fill(templates[round%len(templates)], random)
		markdown := whole(render(t, source, extract.Options{Mode: extract.Full}))
		got, want := parse(t, markdown), bodyOf(t, source)
		if structure(got, "a code") != structure(want, "br, a code") || withoutSpace(got.Text()) != withoutSpace(want.Text()) {
			t.Fatalf("page: %s\nmarkdown:\n%s\nread back as %q in %s", source, markdown, got.Text(), structure(got, ""))
		}
	}
}

// Emphasis beside punctuation is not always read back as emphasis, but whatever
// surrounds page text, it must make no block, link, image or tag of its own.
func TestMixedStylesForgeNothing(t *testing.T) {
	pieces := []string{"%", "%", "<b>%</b>", "<i>%</i>", "<s>%</s>", "<code>%</code>", "<sup>%</sup>", "<sub>%</sub>", "<br>", " ",
		`<a href="https://example.com/x">%</a>`, `<a href="https://example.com/x"><b>%</b><code>%</code></a>`,
		`<button aria-expanded="false">%</button>`}
	random := rand.New(rand.NewPCG(2, 2))
	for range *forgeryRounds {
		var template strings.Builder
		for range 2 + random.IntN(4) {
			template.WriteString(pieces[random.IntN(len(pieces))])
		}
		source := template.String()
		for strings.Contains(source, "%") {
			source = strings.Replace(source, "%", html.EscapeString(randomText(random)), 1)
		}
		markdown := whole(render(t, "<p>"+source, extract.Options{Mode: extract.Full}))
		if forged := structure(parse(t, markdown), `p, strong, em, del, p code, a[href="https://example.com/x"]`); forged != "" {
			t.Fatalf("page: %s\nmarkdown:\n%s\nforged: %s", source, markdown, forged)
		}
	}
}

func TestLinkTargetsCannotEndTheirLink(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range *forgeryRounds / 5 {
		source := `<a href="https://example.com/?` + html.EscapeString(randomText(random)+randomText(random)) + `">z</a>`
		markdown := whole(render(t, source, extract.Options{Mode: extract.Full}))
		if got := parse(t, markdown); got.Find("p > a").Length() != 1 || got.Find("*").Length() != 2 || withoutSpace(got.Text()) != "z" {
			t.Fatalf("page: %s\nmarkdown: %s", source, markdown)
		}
	}
}
