package sight

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"picket/internal/page"
)

func seenWords(doc *page.Document) string {
	return strings.Join(strings.Fields(doc.Root.SeenText()), " ")
}

func byID(t *testing.T, doc *page.Document, id string) *page.Node {
	t.Helper()
	for n := range doc.Root.All() {
		if n.Attr("id") == id {
			return n
		}
	}
	t.Fatalf("no element has the id %s", id)
	return nil
}

func TestUnseenTextStaysInTheTreeWithItsReason(t *testing.T) {
	t.Parallel()
	doc, _ := measured(t, open(t, `<title>Quay</title><meta name=description content="a summary in the head">
		<style>@font-face{font-family:c;src:url(/font/cipher)}</style><script>"source code"</script><!-- a comment in the body -->
		<p hidden>alder<details><summary>More</summary>birch</details><p style="font-size:1px">cedar<p style="color:#fff">damson
		<p style="position:absolute;left:-999px">elm<p style="height:0;overflow:hidden">fir<p style="filter:blur(9px)">gorse
		<p style="font-family:c">hazel and its many neighbours<p title="a tooltip for the mouse">ivy<input type=password value="a secret password">`), Options{})
	want := map[string]page.Sight{
		"alder": page.NotRendered, "birch": page.Collapsed, "cedar": page.TooSmall, "damson": page.LowContrast, "elm": page.OffScreen,
		"fir": page.Clipped, "gorse": page.Obscured, "hazel": page.DeceptiveFont, "ivy": page.Seen,
	}
	for word, sight := range want {
		if got := sightsOf(doc, word); got != sight.String() {
			t.Errorf("%s is %s, want %s", word, got, sight)
		}
	}
	for _, absent := range []string{"source code", "font-face", "secret"} {
		if got := sightsOf(doc, absent); got != "" {
			t.Errorf("%q is in the tree as %s", absent, got)
		}
	}
	if diff := cmp.Diff([]string{"a summary in the head", " a comment in the body ", "a tooltip for the mouse"}, doc.Undrawn); diff != "" {
		t.Errorf("undrawn text (-want +got):\n%s", diff)
	}
	if doc.Title != "Quay" {
		t.Errorf("the title is %q", doc.Title)
	}
}

func TestElementsCarryWhatReadingNeeds(t *testing.T) {
	t.Parallel()
	doc, _ := measured(t, open(t, `<base href="https://docs.example/v2/"><body style="margin:0">
		<div id=row style="display:flex;position:sticky;height:50px;margin-top:1000px"><p>a<p>b</div>
		<pre id=code><b id=bold>c</b></pre><a id=link class="x y" href=../a?b data-own=1 onclick=f()>d</a><sup id=up>2</sup>
		<s id=old style="margin-right:1em">e</s><input id=box type=checkbox><img id=shown width=20 height=20><img id=speck width=1 height=1>
		<ol style="list-style:upper-roman"><li id=item style="float:left">f</ol>
		<svg><text y=20><tspan>g</tspan><tspan id=joined>h</tspan><tspan id=below x=0 dy=18>i</tspan></text></svg>
		<script>box.checked = true; scrollTo(0, 100)</script>`), Options{KeepAttrs: []string{"data-own"}})
	styles := map[string]page.Style{
		"row":    {Display: page.Block, Row: true, Pinned: true, FontSize: 16},
		"bold":   {KeepsSpaces: true, KeepsLines: true, Monospace: true, Bold: true, FontSize: 13},
		"item":   {Display: page.Block, Floats: true, Numbering: page.UpperRoman, FontSize: 16},
		"joined": {FontSize: 16},
		"below":  {Spaced: true, FontSize: 16},
		"up":     {Raised: true, FontSize: 13.3333},
		"old":    {Struck: true, Spaced: true, FontSize: 16},
	}
	for id, want := range styles {
		if diff := cmp.Diff(want, byID(t, doc, id).Style); diff != "" {
			t.Errorf("#%s (-want +got):\n%s", id, diff)
		}
	}
	attrs := []page.Attr{{Name: "id", Value: "link"}, {Name: "href", Value: "https://docs.example/a?b"}, {Name: "data-own", Value: "1"}, {Name: "class", Value: "x y"}}
	if diff := cmp.Diff(attrs, byID(t, doc, "link").Attrs); diff != "" {
		t.Errorf("the link's attributes (-want +got):\n%s", diff)
	}
	if got := byID(t, doc, "row").Box; got != page.RectAt(0, 1000, page.WindowWidth, 50) {
		t.Errorf("the row's box is %v", got)
	}
	if _, checked := byID(t, doc, "box").LookupAttr("checked"); !checked {
		t.Error("a box that a script ticked is not marked so")
	}
	if shown, speck := byID(t, doc, "shown").Sight, byID(t, doc, "speck").Sight; shown != page.Seen || speck != page.TooSmall {
		t.Errorf("the images are %s and %s", shown, speck)
	}
}

func TestTheTextIsWhatIsDrawn(t *testing.T) {
	t.Parallel()
	const digits = `<style>@font-face{font-family:d;src:url(/font/swapped-digits)}</style>`
	for html, want := range map[string]string{
		`<bdo dir=rtl>yauq <b>htron</b></bdo>`:                                                                            "north quay",
		`<p style="font:20px monospace;width:8ch;overflow:hidden">one</p>`:                                                "one",
		`<pre style="font-size:20px;width:8ch;overflow:hidden">the lighthouse is</pre>`:                                   "the ligh",
		`<pre style="font-size:20px;width:9ch;overflow:hidden;text-overflow:ellipsis">the old lighthouse</pre>`:           "the old …",
		`<style>p{counter-reset:n 8}p::before{content:counter(n,upper-roman) " \"a\\b\" "}</style><p>c`:                   `VIII "a\b" c`,
		`<style>b::after{content:":"}i::before{content:"\f007"}</style><div><b>Note</b> <i></i><p>d</div>`:                "Note: d",
		`<style>@font-face{font-family:i;src:url(/font/honest)}</style><p style="font-family:i">home Back to the start`:   "Back to the start",
		`<math><mo>(</mo><mtable><mtr><mtd><mn>1</mn></mtd></mtr></mtable><mo>)</mo><mo style="color:#fff">]</mo></math>`: "(1)",
		`<p style="filter:sepia(1)">Henry III _ 1.5% (a) Привет`:                                                          "Henry III _ 1.5% (a) Привет",
		`<p style="font-size:24px">y<span style="position:absolute;margin-left:-.5em">^</span>`:                           "y^",
		digits + `<p style="font-family:d">Send 470 crowns to pier 12 by Monday`:                                          "Send crowns to pier 12 by Monday",
	} {
		if doc, _ := measured(t, open(t, html), Options{}); seenWords(doc) != want {
			t.Errorf("%s\nreads %q, want %q", html, seenWords(doc), want)
		}
	}
}

// manual has what documentation sites have: a fixed bar, a sticky index, a
// search box, a texture, shadows, and copy buttons over code that scrolls.
func manual(sections int) string {
	const head = `<style>body{margin:0;display:flex;background:linear-gradient(#fff,#eee)} a:visited{color:#639}
		header{position:fixed;z-index:2;inset:0 0 auto;height:50px;background:#234;color:#fff;box-shadow:0 2px 8px #0003}
		nav{position:sticky;top:60px;flex:0 0 200px;height:90vh;overflow:auto;margin-top:60px;background:#eee} main{padding:60px 20px;min-width:0}
		.code{position:relative} .code button{position:absolute;top:0;right:0;border:0;background:none;color:#8a7}
		pre{overflow:auto;padding:6px;background:#efc;border:1px solid #ac9} .k{color:#070} code{background:#eee;padding:0 2px;margin-block:-2px}
		dt::after{content:":"} h2 a{visibility:hidden} td{border:1px solid #ccc}</style>
		<style>select{background:#fff url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>") right 4px center/9px 9px no-repeat;appearance:none;padding-right:20px}
		kbd::after{content:"Ctrl"} .card{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden;margin-bottom:900px}</style>
		<header>Manual <input placeholder=Search> <kbd></kbd> <input type=submit value=Go> <select><option>English</select></header>
		<nav style="clip-path:inset(0)"><div style="position:sticky;top:0;height:40px;background:#eee">Index</div><a href="">This page</a><p class=card>Its summary</nav>
		<script>document.querySelector("nav").scrollTop = 35</script><main>`
	const section = `<section><h2>Moorings<a href=#m>¶</a></h2><p>Call <code>moor()</code> once for <a href=/b>each <em>berth</em></a>.<sup>1</sup>
		<div class=code><button>copy</button><pre><span class=k>for</span> berth <span class=k>in</span> quay:
    berth.moor()
    berth.check()</pre></div><dl><dt>Returns<dd>The rope.</dl><ul><li>Bow<ul><li>Stern</ul></ul><table><tr><td>Tide<td>High</table></section>`
	return head + strings.Repeat(section, sections)
}

func TestTextUnderAnOpenMenuNeedsNoScreenshot(t *testing.T) {
	t.Parallel()
	doc, s := measured(t, open(t, `<body style="margin:0"><header style="position:sticky;top:0;z-index:1;height:40px;background:#fff"><b style="background:#fffc;backdrop-filter:blur(4px)">Bar</b>
		<div style="position:absolute;top:40px;width:600px;height:600px;overflow:auto;background:#fff">`+strings.Repeat(`<p style="overflow:hidden;background:#eee">Choice`, 60)+`</div></header>
		<p style="margin:100px 0 1500px">Buried<p style="margin-bottom:900px">Reachable`), Options{})
	if seen := seenWords(doc); s.screenshots > 0 || strings.Contains(seen, "Buried") || !strings.Contains(seen, "Reachable") || !strings.Contains(seen, "Bar") {
		t.Errorf("took %d screenshots, and saw %q", s.screenshots, seen)
	}
}

func TestAWordThatNoBarIsNearGetsOneLook(t *testing.T) {
	t.Parallel()
	doc, s := measured(t, open(t, `<header style="position:fixed;inset:0 0 auto;height:40px;background:#eee"></header>
		<p style="margin:1500px 0;filter:blur(4px)">Blurred</p>`), Options{})
	if seen := seenWords(doc); s.screenshots != 2 || seen != "" {
		t.Errorf("took %d screenshots, and saw %q", s.screenshots, seen)
	}
}

func TestAnOrdinaryManualNeedsNoScreenshot(t *testing.T) {
	t.Parallel()
	doc, s := measured(t, open(t, manual(20)), Options{})
	if s.screenshots > 0 || s.top().snapped {
		t.Errorf("took %d screenshots; took a snapshot: %t", s.screenshots, s.top().snapped)
	}
	if !strings.Contains(seenWords(doc), "English") {
		t.Error("the drop-down's choice is missing")
	}
	for n := range doc.Root.All() {
		if n.Kind == page.Text && n.Sight != page.Seen && strings.TrimSpace(n.Text) != "" && n.Text != "¶" && n.Text != "English" {
			t.Fatalf("%q is %s", n.Text, n.Sight)
		}
	}
}

func TestOnlyWhatRulesCouldSetIsRead(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a sheet from another site":   `<link rel=stylesheet href="{OTHER}/echo.css?p{opacity:.9}"><p>`,
		"an import in such a sheet":   `<link rel=stylesheet href="{OTHER}/echo.css?@import'/echo.css?p{opacity:.9}';"><p>`,
		"such a sheet that has moved": `<style>@import "{OTHER}/moved?p{opacity:.9}";</style><link rel=stylesheet href="{OTHER}/moved?i{}"><p>`,
		"such a sheet, preloaded":     `<link rel=preload as=style href="{OTHER}/echo.css?p{opacity:.9}"><link rel=stylesheet href="{OTHER}/echo.css?p{opacity:.9}"><p>`,
		"such a sheet that is gone":   `<link rel=stylesheet href="{OTHER}/gone"><p style="opacity:.9">`,
		"a shadow tree":               `<div><template shadowrootmode=open><style>:host{z-index:1}p{opacity:.9}</style><p></p></template></div>`,
		"below a slotted element":     `<div><template shadowrootmode=open><slot></slot></template><div><p style="opacity:.9"></div></div>`,
		"a class that nothing has":    `<style>.absent p{z-index:1}p{opacity:.9}</style><p>`,
		"a rule for a root and host":  `<style>:root,:host{z-index:1}p{opacity:.9}</style><p>`,
	} {
		_, s := measured(t, open(t, html), Options{})
		last := s.top().nodes[len(s.top().nodes)-1].style
		if last.value("opacity") != "0.9" || last.value("z-index") != "" {
			t.Errorf("%s: read %v of a %s", name, last.values, last.tag)
		}
	}
}

func TestMeasuringLeavesThePageAsItWas(t *testing.T) {
	t.Parallel()
	tab := open(t, `<style>p::before{content:"first ";display:block}</style><section style="content-visibility:auto">
		<div style="margin-top:2000px;height:40px;overflow:auto"><p style="margin-top:200px;filter:sepia(1)">second</div></section>`)
	if err := Prepare(t.Context(), tab); err != nil {
		t.Fatal(err)
	}
	state := func() (text string) {
		const script = `[document.body.outerHTML, scrollY, document.querySelector("div").scrollTop, document.adoptedStyleSheets.length].join()`
		if err := tab.Main().Eval(t.Context(), script, &text); err != nil {
			t.Fatal(err)
		}
		return text
	}
	before := state()
	for range 2 {
		if doc, _ := measured(t, tab, Options{}); seenWords(doc) != "first second" {
			t.Errorf("read %q", seenWords(doc))
		}
		if after := state(); after != before {
			t.Errorf("the page went from\n%s\nto\n%s", before, after)
		}
	}
}

func TestFiveThousandDoubtfulRunsEndInTimeAndLeakNothing(t *testing.T) {
	tab := open(t, `<style>p{filter:sepia(1)}p:nth-child(odd){filter:opacity(0)}</style>`+strings.Repeat("<p>hidden</p><p>shown</p>", 2500))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	s := &measurement{tab: tab, budget: time.Second}
	doc, err := s.measure(ctx)
	if err != nil {
		t.Fatal(err)
	}
	text := doc.Root.SeenText()
	undecided := strings.Count(sightsOf(doc, "hidden")+sightsOf(doc, "shown"), "undecided")
	if strings.Contains(text, "hidden") || undecided == 0 {
		t.Errorf("leaked %d runs, and left %d undecided", strings.Count(text, "hidden"), undecided)
	}
	if len(doc.Notes) != 1 || !strings.HasPrefix(string(doc.Notes[0]), fmt.Sprint(undecided, " words")) {
		t.Errorf("%d words are undecided, but the notes say %q", undecided, doc.Notes)
	}
}

func TestThousandsOfRulesForOneElementFitInMemory(t *testing.T) {
	t.Parallel()
	rules := strings.Repeat("p:first-child{color:red}", 20000) + "p:last-child{opacity:0}"
	doc, _ := measured(t, open(t, "<style>"+rules+"</style><div><p>shown<p>hidden</div>"), Options{})
	if got := seenWords(doc); got != "shown" {
		t.Errorf("read %q", got)
	}
}

func TestTooManyNodesAreRefused(t *testing.T) {
	t.Parallel()
	tab := open(t, "<p>one<p>two")
	nearlyFull := &measurement{tab: tab, nodes: page.MaxNodes - 3}
	if _, err := nearlyFull.measure(t.Context()); !errors.Is(err, page.ErrTooManyNodes) {
		t.Errorf("too many nodes gave %v", err)
	}
}

func BenchmarkMeasure(b *testing.B) {
	for _, sections := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(sections, " sections"), func(b *testing.B) {
			tab := open(b, manual(sections))
			for b.Loop() {
				measured(b, tab, Options{})
			}
		})
	}
}
