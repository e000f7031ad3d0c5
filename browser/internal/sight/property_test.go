package sight

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
	"picket/internal/static"
	"picket/internal/testbrowser"
)

var (
	randomPages = flag.Int("pages", 8, "how many random pages to check against the oracle")
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first random page")
)

//go:embed testdata/oracle.js
var oracleSource string

// verdict is the oracle's. Between plainly unseen and plainly seen, either answer is right.
type verdict int

const (
	plainlyUnseen verdict = iota
	borderline
	plainlySeen
)

func TestRandomPagesAgainstScreenshots(t *testing.T) {
	tally := map[verdict]int{}
	tab := testbrowser.Blank(t) // the pages have no scripts, so one tab serves them all, unfrozen
	for seed := *firstSeed; seed < *firstSeed+uint64(*randomPages); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newRandomPage(seed)
			o := newOracle(t, tab, p.html)
			live, _ := measured(t, tab, Options{})
			inline, proved, err := static.Read(t.Context(), p.html, static.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, word := range p.words {
				truth := o.judge(word)
				tally[truth]++
				agree(t, "browser", live, word, truth, true)
				agree(t, "static", inline, word, truth, proved)
			}
			if t.Failed() {
				t.Log(p.html)
			}
		})
	}
	t.Logf("%d pages: %d words seen, %d unseen, %d borderline", *randomPages, tally[plainlySeen], tally[plainlyUnseen], tally[borderline])
	if tally[plainlySeen]+tally[plainlyUnseen] < tally[borderline] {
		t.Error("the oracle settles too few words to show anything")
	}
}

// Rules are found in another way in each of these places, and none may be missed.
func TestRandomPagesReadTheSameWhereverTheirRulesAre(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+uint64(*randomPages); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			head, body, _ := strings.Cut(newRandomPage(seed).html, "</style>")
			_, sheet, _ := strings.Cut(head, "<style>")
			style := "<style>" + sheet + "</style>"
			want, _ := measured(t, open(t, style+"<div>"+body+"</div>"), Options{})
			for place, html := range map[string]string{
				"another site":  `<link rel=stylesheet href="{OTHER}/echo.css?` + url.PathEscape(sheet) + `"><div>` + body + "</div>",
				"a shadow tree": style + "<div><template shadowrootmode=open>" + style + body + "</template></div>",
			} {
				if got, _ := measured(t, open(t, html), Options{}); seenWords(got) != seenWords(want) {
					t.Errorf("it reads %q with its rules in %s, want %q", seenWords(got), place, seenWords(want))
				}
			}
		})
	}
}

func agree(t *testing.T, engine string, doc *page.Document, word string, truth verdict, complete bool) {
	t.Helper()
	returned := strings.Contains(doc.Root.SeenText(), word)
	if returned && truth == plainlyUnseen {
		t.Errorf("the %s engine leaked %s", engine, word)
	}
	if !returned && truth == plainlySeen && complete {
		t.Errorf("the %s engine lost %s as %s", engine, word, sightsOf(doc, word))
	}
}

type oracle struct {
	*testing.T
	tab *devtools.Tab
}

// newOracle loads a page in the tab.
func newOracle(t *testing.T, tab *devtools.Tab, html string) oracle {
	if err := tab.Session().Do(t.Context(), proto.PageSetDocumentContent{FrameID: tab.Main().ID, HTML: html}, nil); err != nil {
		t.Fatal(err)
	}
	o := oracle{t, tab}
	o.eval(nil, "%s; scrollTo(0, 0)", oracleSource)
	return o
}

func (o oracle) eval(result any, format string, args ...any) {
	if err := o.tab.Main().Eval(o.Context(), fmt.Sprintf(format, args...), result); err != nil {
		o.Fatal(err)
	}
}

// screenshot returns a part of the document.
func (o oracle) screenshot(part image.Rectangle) []byte {
	clip := &proto.PageViewport{X: float64(part.Min.X), Y: float64(part.Min.Y), Width: float64(part.Dx()), Height: float64(part.Dy()), Scale: 1}
	shot, err := proto.PageCaptureScreenshot{Clip: clip, OptimizeForSpeed: true}.Call(o.tab.Session().With(o.Context()))
	if err != nil {
		o.Fatal(err)
	}
	return shot.Data
}

// judge returns the best verdict on a word at any of three scroll positions.
func (o oracle) judge(word string) verdict {
	other := strings.Repeat("i", len(word))
	best, tried := plainlyUnseen, map[float64]bool{}
	for _, share := range []float64{0.5, 0, 1} {
		var shown struct {
			Box                       [4]float64
			Offsets, ScrollX, ScrollY float64
		}
		o.eval(&shown, "oracle.show(%q, %v)", word, share)
		box := image.Rect(int(shown.Box[0]), int(shown.Box[1]), int(shown.Box[2]), int(shown.Box[3]))
		near := box.Inset(-20).Intersect(image.Rect(0, 0, page.WindowWidth, page.WindowHeight))
		if tried[shown.Offsets] || best == plainlySeen || box.Empty() || near.Empty() {
			continue
		}
		tried[shown.Offsets] = true
		near = near.Add(image.Pt(int(shown.ScrollX), int(shown.ScrollY)))
		before := o.screenshot(near)
		o.eval(nil, "oracle.swap(%q, %q)", word, other)
		after := o.screenshot(near)
		o.eval(nil, "oracle.swap(%q, %q)", other, word)
		if !bytes.Equal(before, after) {
			best = max(best, compareShots(o.decode(before), o.decode(after), box))
		}
	}
	return best
}

func (o oracle) decode(shot []byte) image.Image {
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		o.Fatal(err)
	}
	return picture
}

// compareShots judges a word by the pixels that other letters change.
func compareShots(before, after image.Image, word image.Rectangle) verdict {
	var faint, strong image.Rectangle
	strongPixels, rows := 0, map[int]bool{}
	near := before.Bounds()
	for row := near.Min.Y; row < near.Max.Y; row++ {
		for column := near.Min.X; column < near.Max.X; column++ {
			contrast := page.Contrast(colorAt(before, column, row), colorAt(after, column, row))
			pixel := image.Rect(column, row, column+1, row+1)
			if contrast >= 1.1 {
				faint = faint.Union(pixel)
			}
			if contrast >= 1.8 {
				strong, strongPixels, rows[row] = strong.Union(pixel), strongPixels+1, true
			}
		}
	}
	along, across := max(word.Dx(), word.Dy()), min(word.Dx(), word.Dy())
	long, short := max(strong.Dx(), strong.Dy()), min(strong.Dx(), strong.Dy())
	barred := word.Dx() > word.Dy() && len(rows) < strong.Dy()-2
	switch {
	case min(faint.Dx(), faint.Dy()) <= 3:
		return plainlyUnseen
	case !barred && across >= 11 && 100*long >= 94*along && 10*short >= 6*across && 100*strongPixels >= 12*along*across:
		return plainlySeen
	}
	return borderline
}

func colorAt(picture image.Image, column, row int) page.Color {
	r, g, b, _ := picture.At(column, row).RGBA()
	return page.Color{R: float64(r) / 0xffff, G: float64(g) / 0xffff, B: float64(b) / 0xffff, A: 1}
}
