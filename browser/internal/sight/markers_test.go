package sight

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"picket/internal/page"
)

// markedText writes a document's seen text, with each marker's tag and name in brackets.
func markedText(doc *page.Document) string {
	var parts []string
	for n := range doc.Root.All() {
		if n.Sight == page.Seen && n.Kind == page.Element {
			parts = append(parts, fmt.Sprintf("[%s %s]", n.Tag, n.Attr("alt")))
		} else if n.Sight == page.Seen {
			parts = append(parts, strings.Fields(n.Text)...)
		}
	}
	return strings.Join(parts, " ")
}

func TestWhatIsNotTextGetsAMarker(t *testing.T) {
	t.Parallel()
	icon := func(attrs, shapes string) string {
		return `<svg width=20 height=20 viewBox="0 0 24 24" ` + attrs + `>` + shapes + `</svg>`
	}
	const (
		tick   = `<path fill=none stroke-width=2 d="M4 12l5 6L20 5"/>`
		cross  = `<path fill=none stroke-width=2 d="M5 5l14 14M19 5L5 19"/>`
		cutOut = `<circle cx=12 cy=12 r=11 /><path fill=none stroke=#fff stroke-width=2 d="M7 12l3 4 7-8"/>`
		star   = `<path d="M12 1l3 8h8l-6 5 2 8-7-5-7 5 2-8-6-5h8z"/>`
		square = `<rect width=24 height=24 />`
		long   = "A name that is far too long for any icon to need"
	)
	cells := func(contents ...string) string {
		return "<table><tr><td>" + strings.Join(contents, "<td>") + "</table>"
	}
	cases := [][2]string{
		{`<canvas aria-label="Sales by month">fallback</canvas><canvas hidden></canvas><canvas aria-hidden=true></canvas>`, "[canvas Sales by month]"},
		{`<iframe src=/echo title=Plan></iframe><iframe srcdoc=framed></iframe>`, "[iframe Plan] framed"},
		{cells(icon("stroke=green", tick), icon("stroke=red", cross), icon("", cutOut)), "[svg green tick] [svg red cross] [svg tick]"},
		{cells(icon("", square), icon("", `<path d="M0 24L12 0l12 24z"/>`), icon("", square)), "[svg shape 1] [svg shape 2] [svg shape 1]"},
		{`<style>.i::before{content:"\f00c";padding:5px}</style>` + cells(`<i class="i fa-check"></i>`, `<i class="i fa-xmark"></i>`), "[i tick] [i cross]"},
		{icon("aria-label=Locked", square) + icon(`aria-label="`+long+`"`, square) + icon("aria-label=Blank", "") + `<span role=img aria-label=Empty style="padding:9px"></span>`, "[svg Locked]"},
		{`<button>` + icon("stroke=green", tick) + `Save</button>` + icon("aria-hidden=true", square), "Save"},
		{`<a href=/><span aria-label=Forks>` + icon("aria-hidden=true", square) + `</span> 12</a> <span title=Failed>` + icon("", square) + `</span>`, "[svg Forks] 12 [svg Failed]"},
		{`<svg width=90 height=18><path d="M0 9l40-9 50 18"/></svg>`, "[svg ]"},
		{strings.Repeat(icon("fill=gold", star), 2) + strings.Repeat(icon("fill=#ccc", star), 3), "[svg 2 of 5 stars]"},
		{icon("", star) + strings.Repeat(icon("fill=none stroke=#000", star), 4), "[svg 1 of 5 stars]"},
		{`<span style="color:gold">★</span><span style="color:#bbb">★★★★</span><p>★★★`, "★ ☆☆☆☆ ★★★"},
		{`<span style="background:linear-gradient(90deg,orange 40%,#bbb 40%) text;color:transparent">★★★★★</span>`, "★★☆☆☆"},
		{`<div style="position:relative;width:fit-content;color:#bbb">★★★★★<div style="position:absolute;top:0;width:60%;overflow:hidden;color:orange">★★★★★</div></div>`, "★★★☆☆"},
	}
	var html string
	for _, c := range cases {
		html += "<section>" + c[0] + "</section><p>|</p>"
	}
	doc, _ := measured(t, open(t, html), Options{})
	for i, got := range strings.Split(markedText(doc), "|")[:len(cases)] {
		if got = strings.TrimSpace(got); got != cases[i][1] {
			t.Errorf("%s\nreads %q, want %q", cases[i][0], got, cases[i][1])
		}
	}
}

func TestFiguresPastTheLimitAreNoted(t *testing.T) {
	t.Parallel()
	const icon = `<svg width=20 height=20 aria-label=Open><rect width=9 height=9 /></svg> `
	doc, _ := measured(t, open(t, strings.Repeat(icon, mostFigures+1)), Options{})
	if marked := strings.Count(markedText(doc), "Open"); marked != mostFigures || !slices.Contains(doc.Notes, noteUnmarked) {
		t.Errorf("%d icons are marked, with the notes %q", marked, doc.Notes)
	}
}
