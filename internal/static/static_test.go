package static_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/page"
	"picket/internal/static"
)

func find(t *testing.T, doc *page.Document, test func(*page.Node) bool) *page.Node {
	t.Helper()
	for node := range doc.Root.All() {
		if test(node) {
			return node
		}
	}
	t.Fatal("no such node")
	return nil
}

func hasNote(doc *page.Document, phrase string) bool {
	return slices.ContainsFunc(doc.Notes, func(note page.Note) bool { return strings.Contains(string(note), phrase) })
}

func TestUnseenTextKeepsItsReason(t *testing.T) {
	for html, want := range map[string]page.Sight{
		`<p hidden>word`:                                 page.NotRendered,
		`<template>word</template>`:                      page.NotRendered,
		`<details><summary>More</summary>word</details>`: page.Collapsed,
		`<p style="font-size:1px">word`:                  page.TooSmall,
		`<p style="color:#fefefe">word`:                  page.LowContrast,
		`<p style="position:absolute;left:-9999px">word`: page.OffScreen,
		`<p style="height:0;overflow:hidden">word`:       page.Clipped,
		`<p style="filter:blur(9px)">word`:               page.Undecided,
		`<p style="position:relative">word<i style="position:absolute;inset:0;background:#fff">`: page.Obscured,
	} {
		doc, _ := read(t, html, static.Options{})
		if got := find(t, doc, func(n *page.Node) bool { return n.Text == "word" }).Sight; got != want {
			t.Errorf("%s: %v, want %v", html, got, want)
		}
	}
}

func TestStyleIsReducedForReading(t *testing.T) {
	for html, want := range map[string]page.Style{
		`<pre id=a>`: {Display: page.Block, KeepsSpaces: true, KeepsLines: true, Monospace: true, FontSize: 13},
		`<h1 id=a>`:  {Display: page.Block, Bold: true, FontSize: 32},
		`<span id=a style="font:italic 20px Menlo;white-space:pre-line">`:   {KeepsLines: true, Monospace: true, Italic: true, FontSize: 20},
		`<span id=a style="text-decoration:red line-through;margin:0 4px">`: {Struck: true, Spaced: true, FontSize: 16},
		`<span id=a style="position:relative;top:-.5em">`:                   {Raised: true, FontSize: 16},
		`<span id=a style="display:inline-flex;vertical-align:sub">`:        {Display: page.InlineBox, Row: true, Lowered: true, FontSize: 16},
		`<div style="display:flex"><a id=a style="position:sticky">`:        {Display: page.Block, Pinned: true, FontSize: 16},
	} {
		doc, _ := read(t, "<!doctype html>"+html, static.Options{})
		if diff := cmp.Diff(want, find(t, doc, func(n *page.Node) bool { return n.Attr("id") == "a" }).Style); diff != "" {
			t.Errorf("%s: %s", html, diff)
		}
	}
}

func TestMetadataAndAttributes(t *testing.T) {
	doc, _ := read(t, `<title> Ferry
		guide </title><base href="/v2/"><meta name=description content="Times of all the ferries">
		<style>p{color:red}</style><script>const hours = 9</script><!-- a note left for the editors -->
		<p data-id=7 title="Opens a new window"><a href="../a b?x=1" class=next onclick="go()">Next</a>`,
		static.Options{URL: "https://harbour.example/v1/page"})
	if doc.Title != "Ferry guide" || strings.TrimSpace(doc.Root.SeenText()) != "Next" {
		t.Errorf("title %q, text %q", doc.Title, doc.Root.SeenText())
	}
	if diff := cmp.Diff([]string{"Times of all the ferries", " a note left for the editors ", "Opens a new window"}, doc.Undrawn); diff != "" {
		t.Error(diff)
	}
	paragraph := find(t, doc, func(n *page.Node) bool { return n.Tag == "p" })
	want := []page.Attr{{Name: "class", Value: "next"}, {Name: "href", Value: "https://harbour.example/a%20b?x=1"}}
	if diff := cmp.Diff(want, paragraph.Children[0].Attrs); diff != "" {
		t.Error(diff)
	}
	for node := range doc.Root.All() {
		if strings.Contains(node.Text, "hours") || strings.Contains(node.Text, "color") {
			t.Errorf("source code is in the tree: %q", node.Text)
		}
	}
}

func TestNotes(t *testing.T) {
	for html, want := range map[string][]page.Note{
		`<p>Plain`: nil,
		`<link rel=stylesheet href=a.css><p>Plain`: {"Linked style sheets were not loaded (1): the HTML was judged as given."},
		`<p style="mask:url(#a)">Masked</p><iframe src=a.html></iframe>`: {
			"Read without a browser: scripts and layout were not run.",
			"Frames that were not loaded: 1.",
			"Withheld 6 characters that could not be proved visible without a browser.",
		},
	} {
		doc, _ := read(t, html, static.Options{})
		if diff := cmp.Diff(want, doc.Notes); diff != "" {
			t.Errorf("%s: %s", html, diff)
		}
	}
}

func TestOnlyAShellIsReadWithScriptsOff(t *testing.T) {
	const script = "<script>draw()</script>"
	noscript := "<noscript>" + strings.Repeat(filler, 12) + "<p>" + marker + "</p><p hidden>" + landmark + "</p></noscript>"
	doc, proved := read(t, "<body>"+script+noscript, static.Options{})
	if seen := doc.Root.SeenText(); proved || !strings.Contains(seen, marker) || strings.Contains(seen, landmark) || !hasNote(doc, "turned off") {
		t.Errorf("proved %v, notes %q, text %q", proved, doc.Notes, seen)
	}
	for _, html := range []string{"<body>" + noscript, "<body>" + script + strings.Repeat(filler, 3) + noscript} {
		if doc, _ := read(t, html, static.Options{}); strings.Contains(doc.Root.SeenText(), marker) {
			t.Errorf("leaked noscript in %.60s", html)
		}
	}
}

func TestABlankPageIsReadWithItsNoscriptStyles(t *testing.T) {
	const blank = `<style>.page{opacity:0}</style><noscript><style>.page{opacity:1}</style></noscript><p class=page>one<p hidden>two</p>`
	for html, want := range map[string]string{
		blank + "<script>fadeIn()</script>":         "one",
		blank + "<script>fadeIn()</script><p>three": "three",
		blank: "",
	} {
		if doc, _ := read(t, html, static.Options{}); doc.Root.SeenText() != want {
			t.Errorf("%s: got %q", html, doc.Root.SeenText())
		}
	}
}

func TestStreamedPartsTakeTheirPlaces(t *testing.T) {
	const (
		shell = `<body>a<!--$?--><template id="B:0"></template>wait<!--$-->ing<!--/$-->.<!--/$-->d`
		part  = `<div hidden id="S:0">b<template id="P:1"></template><i hidden>x</i></div>`
		call  = `$RC("B:0","S:0")`
	)
	script := func(text string) string { return "<script>/*" + strings.Repeat("-", 300) + "*/" + text + "</script>" }
	for rest, want := range map[string]string{
		part + script(call): "abd",
		part + `<div hidden id="S:1">c</div>` + script(`$RS("S:1","P:1")`) + script(call): "abcd",
		part + script(`$RC("P:1","S:0")`):                                                 "awaiting.d", // into itself
		part + script(`$RC("B:0","S:0","failed")`):                                        "awaiting.d",
		part + script(`say('`+call+`')`):                                                  "awaiting.d",
		part + `<script type=text/plain>` + call + `</script>`:                            "awaiting.d",
		part + `<template>` + script(call) + `</template>`:                                "awaiting.d",
		part + `<p hidden>` + call + `</p>` + script("count()"):                           "awaiting.d",
	} {
		if doc, proved := read(t, shell+rest, static.Options{}); doc.Root.SeenText() != want || proved {
			t.Errorf("%s: proved %v, got %q", strings.ReplaceAll(rest, "-", ""), proved, doc.Root.SeenText())
		}
	}
}

func TestAFigureWithoutABoxIsNotMarked(t *testing.T) {
	for html, want := range map[string]bool{
		`<canvas aria-label=Tides></canvas>`: true,
		`<table><td style="opacity:0"><span role=img aria-label=Tides style="display:contents"></span></table>`: false,
	} {
		doc, _ := read(t, html, static.Options{})
		marked := false
		for n := range doc.Root.All() {
			marked = marked || n.IsFigure()
		}
		if marked != want {
			t.Errorf("marked is %v for %s", marked, html)
		}
	}
}

func TestLinkedSheetsAndImages(t *testing.T) {
	files := map[string]string{
		"https://harbour.example/css/site.css":      `@import "site.css"; @import url(more/hide.css) screen; .dark{background:url(dark.png)}`,
		"https://harbour.example/css/more/hide.css": `.gone{display:none}`,
		"https://harbour.example/print.css":         `p{display:none}`,
		"https://harbour.example/css/dark.png":      blackPNG(t),
	}
	fetch := func(_ context.Context, url string) (string, error) {
		if content, found := files[url]; found {
			return content, nil
		}
		return "", errors.New("not found")
	}
	const html = `<!doctype html><link rel=stylesheet href=css/site.css><link rel=stylesheet href=print.css media=print>
		<link rel=stylesheet href=missing.css><p>one<p class=gone>two<p class=dark>three<p class=dark style="color:#fff">four`
	options := static.Options{URL: "https://harbour.example/", FetchSheet: fetch}
	if doc, _ := read(t, html, options); doc.Root.SeenText() != "one" || !hasNote(doc, "could not be loaded: 1") {
		t.Errorf("with unknown images: %q, %q", doc.Root.SeenText(), doc.Notes)
	}
	options.FetchImage = func(ctx context.Context, url string) ([]byte, error) {
		content, err := fetch(ctx, url)
		return []byte(content), err
	}
	if doc, _ := read(t, html, options); doc.Root.SeenText() != "onefour" {
		t.Errorf("with images: %q", doc.Root.SeenText())
	}
}

func blackPNG(t *testing.T) string {
	t.Helper()
	var encoded strings.Builder
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

func TestPolicyThatForbidsStylesLeavesThemInDoubt(t *testing.T) {
	doc, proved := read(t, `<meta http-equiv=Content-Security-Policy content="style-src 'self'"><p>one<p hidden style="display:block">two`, static.Options{})
	if proved || doc.Root.SeenText() != "one" {
		t.Errorf("proved %v, text %q", proved, doc.Root.SeenText())
	}
}

func TestBadBase(t *testing.T) {
	if _, _, err := static.Read(t.Context(), "<p>one", static.Options{URL: "http://[::1"}); !errors.Is(err, static.ErrBadBase) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	var html strings.Builder
	html.WriteString("<!doctype html><style>")
	for i := range 500 {
		fmt.Fprintf(&html, ".card-%d > p:not(.lead){color:#333;margin:0 0 %dpx}", i, i%20)
	}
	html.WriteString("</style>")
	for i := range 300 {
		fmt.Fprintf(&html, `<div class="card-%d"><h2><a href="/stops/%d">Stop %d</a></h2>%s</div>`, i%40, i, i, filler)
	}
	b.SetBytes(int64(html.Len()))
	for b.Loop() {
		read(b, html.String(), static.Options{URL: "https://harbour.example/"})
	}
}
