package maincontent_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/extract/internal/maincontent"
	"picket/extract/internal/passage"
	"picket/internal/page"
	"picket/internal/static"
)

// In these pages, text that starts with "Stray" must go, and all other text must stay.
const (
	menu = `<header><nav><ul><li><a href="/a">Stray news</a><li><a href="/b">Stray shop</a><li><a href="/c">Stray help</a></ul></nav></header>`
	foot = `<footer><p>Stray copyright notice. All rights reserved.</p><a href="/p">Stray privacy</a></footer>`
)

func repeated(count int, format string) string {
	var html strings.Builder
	for i := range count {
		fmt.Fprintf(&html, format, i)
	}
	return html.String()
}

var (
	story = repeated(12, `<p>On day %d the crew lifted another oak plank into place, and the foreman said that the stonework
		below it needed almost nothing, since it was only ever the timber that had failed in the floods.</p>`)
	comments = repeated(8, `<li class="comment thread-even"><div class="comment-author">Stray reader %[1]d</div>
		<p>Stray remark %[1]d: about time too, as I have walked round by the quarry in all weathers since last February.</p></li>`)
	posts = repeated(40, `<div class="post"><div class="username"><a href="/u">baker%[1]d</a></div>
		<div class="message">Feed it %[1]d spoons of rye, and keep it somewhere cooler than the stove until it doubles.</div></div>`)
	replies = repeated(10, `<div class="comment"><a class="author" href="/u">baker%[1]d</a>
		<p>Feed it %[1]d spoons of rye, and keep it somewhere cooler than the stove until it doubles between feeds.</p></div>`)
	reference = repeated(30, `<section id="comments"><h2>lift%[1]d</h2><dl><dt><code>lift%[1]d(thread)</code><dd><p>Lifts a thread.</p>
		<ul><li><a href="/warp">See warp %[1]d</a></ul></dl><pre>lift%[1]d(7)</pre><p><a href="/more">More on lifting</a></section>`)
)

func TestChoose(t *testing.T) {
	pages := map[string]string{
		"a few words":         "<h1>Tides</h1><p>Noon.</p><button>Print</button><table><tr><td>1<td>2</table>",
		"small with a menu":   menu + `<h1>Tides</h1><p>Noon.</p><aside-note>Bring boots.</aside-note><a href="/t">Tables</a>` + foot,
		"formula with a menu": `<p>So:</p><div><mjx-container class="CtxtMenu_Attached">x=2</mjx-container></div>`,
		"bare menu":           `<div><a href="/a">Stray news</a> <a href="/b">Stray shop</a></div><main><h1>Tides</h1><p>Noon.</p></main>`,
		"notes in an article": menu + `<main><article><header><h1>Tides</h1><p>By Ann</header><p>Noon.</p><aside>Bring boots.</aside>
			<div style="position:fixed;bottom:0">Closed today.</div><footer>Corrected in May.</footer></article></main>` + foot,
		"consent notice": `<main><h1>Tides</h1><p>Noon.</p></main><div class="cookie-banner" role="dialog"><p>Stray notice: this site
			stores cookies to count visits, remember settings and choose adverts, and forty partner firms may read them.</div>`,
		"index of links":               menu + "<main><h1>Contents</h1><ul>" + repeated(200, `<li><a href="/c">Chapter %d</a>`) + "</ul></main>" + foot,
		"manual":                       menu + "<div><h1>Loom</h1>" + reference + "</div>" + foot,
		"article with comments":        menu + "<article>" + story + `<div class="ad">Stray advert</div></article><ol id="comments">` + comments + "</ol>" + foot,
		"long thread":                  menu + "<h1>Sour starter</h1>" + posts + foot,
		"question with replies":        menu + "<h1>Sour starter</h1><p>Why does my starter smell of vinegar, and can I still bake with it this weekend?</p>" + replies + foot,
		"wrapper named like a sidebar": menu + `<div class="sidebar-layout"><h1>Bridge</h1>` + story + "</div>" + foot,
		"application": menu + `<div role=main><div class="issue-title-header"><h1>Loom jams #4</h1><div class="label">Closed</div></div>
			<div class="small-menu-items"><a href="?state=open">31 Open</a> <a href="?state=closed">2 Closed</a></div><table>` +
			repeated(30, `<tr><td><a href="/f">part%[1]d.go</a><td><a href="/c">Mend part %[1]d</a><td>last week`) + `</table><div class=markup>` + story + "</div></div>" + foot,
		"data, notes and sources": menu + "<article>" + story + `<p>It held.<sup><a href="#n1">1</a></sup></p><table><tr><th>Span<th>Load` +
			repeated(6, `<tr><td><a href="/s">S%[1]d</a><td>%[1]d`) + `</table><h2>References</h2><ol>` + repeated(5, `<li><a href="/r">County survey, part %d</a>`) +
			`</ol></article><div class="footer-notes"><div id=n1>Until May.</div></div>` + foot,
		"named like a pager": menu + "<article>" + story + `</article><footer><div class="page-links"><a href="/">Stray way home</a></div></footer>`,
		"paging":             menu + "<h1>Sour starter</h1>" + posts + `<p>Showing 1-40 of 95 posts</p><nav><a href="?page=2">2</a> <a href="?page=2">Next »</a></nav>` + foot,
	}
	for name, html := range pages {
		t.Run(name, func(t *testing.T) {
			doc, _, err := static.Read(t.Context(), html, static.Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkChoice(t, doc.Root)
		})
	}
}

func checkChoice(t *testing.T, root *page.Node) {
	t.Helper()
	index := passage.Split(root)
	choice, _ := maincontent.Choose(index, "")
	for i, kept := range choice {
		if text := strings.TrimSpace(index.Passages[i].Text()); kept == strings.HasPrefix(text, "Stray") {
			t.Errorf("kept is %v for %.40q", kept, text)
		}
	}
}

func TestLayoutMarksAnUnnamedSideColumn(t *testing.T) {
	doc, _, err := static.Read(t.Context(), `<div id=a><div id=b><h1>Bridge</h1>`+story+`</div><div id=c><p>Stray offer<p>Stray weather</div></div>`, static.Options{})
	if err != nil {
		t.Fatal(err)
	}
	boxes := map[string]page.Rect{"a": page.RectAt(0, 0, 1200, 600), "b": page.RectAt(0, 0, 900, 600), "c": page.RectAt(900, 0, 300, 600)}
	for n := range doc.Root.All() {
		n.Box = boxes[n.Attr("id")]
	}
	checkChoice(t, doc.Root)
}
