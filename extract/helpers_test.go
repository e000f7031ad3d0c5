package extract_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"picket/extract"
	"picket/internal/page"
	"picket/internal/static"
	"picket/quarantine"
)

const pageURL = "https://example.com/docs/page.html"

func screen(t testing.TB, html string) *quarantine.Safe {
	t.Helper()
	doc, _, err := static.Read(t.Context(), "<!doctype html>"+html, static.Options{URL: pageURL})
	if err != nil {
		t.Fatal(err)
	}
	return quarantine.NewScreener(nil).Screen(t.Context(), page.Seal(doc), quarantine.Options{})
}

func renderSafe(t testing.TB, safe *quarantine.Safe, options extract.Options) *extract.Content {
	t.Helper()
	content, err := extract.Render(t.Context(), safe, options)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func render(t testing.TB, html string, options extract.Options) *extract.Content {
	t.Helper()
	return renderSafe(t, screen(t, html), options)
}

func whole(content *extract.Content) string { return content.Part(0, math.MaxInt).Text }

func hasNote(content *extract.Content, phrase string) bool {
	return slices.ContainsFunc(content.Notes(), func(note page.Note) bool { return strings.Contains(string(note), phrase) })
}

// renderCase is a fragment of HTML and all that it must render as.
type renderCase struct {
	name, html, want string
}

func checkCases(t *testing.T, options extract.Options, cases []renderCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := whole(render(t, c.html, options)); got != c.want {
				t.Errorf("got:\n%s\n\nwant:\n%s", got, c.want)
			}
		})
	}
}
