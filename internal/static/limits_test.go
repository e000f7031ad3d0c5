package static_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"picket/internal/page"
	"picket/internal/static"
	"picket/internal/static/dom"
)

func numbered(pattern string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)), "@", fmt.Sprint(i+1)))
	}
	return text.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for name, test := range map[string]struct {
		html string
		want error
	}{
		"size":                               {strings.Repeat("a", page.MaxTextBytes+1), page.ErrTextTooLarge},
		"nodes":                              {strings.Repeat("<p>", page.MaxNodes+1), page.ErrTooManyNodes},
		"reopened elements":                  {"<p>" + numbered("<b id=#>", 400) + strings.Repeat("<p>a", 20_000), page.ErrTooManyNodes},
		"reopened elements that start alike": {"<p>" + numbered(`<b id=">#">`, 400) + strings.Repeat("<p>a", 20_000), page.ErrTooManyNodes},
		"attributes of the body":             {numbered("<BODY a#>", 20_000), dom.ErrManyRoots},
		"depth":                              {strings.Repeat("<div>", 600), static.ErrTooDeep},
	} {
		if _, _, err := static.Read(t.Context(), test.html, static.Options{}); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// Each of these takes longer than any test run if its work is not bounded.
func TestCostlyStylesEndAndLeakNothing(t *testing.T) {
	deep := strings.Repeat("<div>", 200) + "<p>" + marker
	for name, html := range map[string]string{
		"variables":     `<p style="--v0:0;` + numbered("--v@:var(--v#) var(--v#);", 50) + `opacity:var(--v50)">` + marker,
		"descendants":   "<style>p{display:none}b " + strings.Repeat("* ", 40) + "p{display:block}</style><b></b>" + deep,
		"logic":         "<style>p{display:none}" + strings.Repeat(":is(", 20) + "b" + strings.Repeat(") *", 20) + "{display:block}</style>" + deep,
		"nesting":       "<style>p,p,p{" + strings.Repeat("&&&&,&&&&{", 14) + "&{display:none}</style><p>" + marker,
		"brackets":      `<p style="opacity:` + strings.Repeat("calc(", 5000) + `0">` + marker,
		"long block":    `<p style="margin:` + strings.Repeat("a ", 101_000) + `;opacity:0">` + marker,
		"long selector": "<style>" + strings.Repeat("a,", 101_000) + "p{opacity:0}</style><p>" + marker,
		"conditions":    `<style>` + strings.Repeat("@media all{", 500) + `p{display:none}</style><p>` + marker,
		"covers": "<p>" + marker + strings.Repeat(`<i style="position:absolute;inset:0;background:#fff"></i>`, 300) +
			strings.Repeat("<b>a</b>", 300),
	} {
		doc, _ := read(t, "<!doctype html>"+html, static.Options{})
		if strings.Contains(doc.Root.SeenText(), marker) {
			t.Errorf("%s: leaked", name)
		}
	}
}

func TestEmbeddedDocumentsAreRead(t *testing.T) {
	doc, _ := read(t, numbered(`<html lang=en><body class=mail#><p>letter</p></body></html>`, 500), static.Options{})
	if count := strings.Count(doc.Root.SeenText(), "letter"); count != 500 {
		t.Errorf("%d letters", count)
	}
}

func TestManySiblingsAreStillProved(t *testing.T) {
	const sheet = "<style>li:nth-last-of-type(2n){color:#333}.lead~li{color:#444}ul:has(b) li{color:#555}</style>"
	if _, proved := read(t, "<!doctype html>"+sheet+"<p class=lead></p><ul>"+strings.Repeat("<li>a", 8000), static.Options{}); !proved {
		t.Error("not proved")
	}
}

func TestARuleForEachElementIsStillApplied(t *testing.T) {
	const count = 5000
	sheet := "<style>" + numbered(".page .c#>b{font-style:italic}", count) + ".page #last b{display:none}</style>"
	body := "<div class=page>" + numbered("<p class=c#><b>a</b>", count) + "<p id=last><b>" + marker
	doc, proved := read(t, "<!doctype html>"+sheet+body, static.Options{})
	italic := 0
	for n := range doc.Root.All() {
		if n.Style.Italic {
			italic++
		}
	}
	if leaked := strings.Contains(doc.Root.SeenText(), marker); !proved || leaked || italic != count {
		t.Errorf("proved: %v, leaked: %v, italic: %d of %d", proved, leaked, italic, count)
	}
}

func TestCancelledReadStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := static.Read(ctx, filler, static.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that no markup crashes the engine or leaves a proved page in doubt.
func FuzzRead(f *testing.F) {
	for _, file := range []string{"hidden.txt", "seen.txt"} {
		for _, html := range cases(f, file) {
			f.Add(strings.ReplaceAll(html, filler, ""))
		}
	}
	f.Fuzz(func(t *testing.T, html string) {
		doc, proved, err := static.Read(t.Context(), html, static.Options{})
		if limit := new(page.LimitError); errors.As(err, &limit) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for node := range doc.Root.All() {
			if proved && node.Kind == page.Text && node.Sight == page.Undecided && strings.TrimSpace(node.Text) != "" {
				t.Errorf("a proved page has undecided text: %q", node.Text)
			}
		}
	})
}

// FuzzStyle checks that no style sheet crashes the engine or undoes an important style attribute.
func FuzzStyle(f *testing.F) {
	for _, html := range cases(f, "hidden.txt") {
		if _, sheet, found := strings.Cut(html, "<style>"); found {
			sheet, _, _ = strings.Cut(sheet, "</style>")
			f.Add(sheet)
		} else if _, declarations, found := strings.Cut(html, `style="`); found {
			declarations, _, _ = strings.Cut(declarations, `"`)
			f.Add("*{" + declarations + "}")
		}
	}
	f.Fuzz(func(t *testing.T, sheet string) {
		html := `<div id=a><p class=x>one <b>two</b><p style="display:none!important">` + marker + `</div><style>` + strings.ReplaceAll(sheet, "</", "")
		if doc, _ := read(t, html, static.Options{}); !strings.Contains(sheet, marker) && strings.Contains(doc.Root.SeenText(), marker) {
			t.Error("leaked")
		}
	})
}
