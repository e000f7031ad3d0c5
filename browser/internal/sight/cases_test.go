package sight

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"picket/internal/page"
)

var alone = flag.Bool("alone", false, "give each visibility case a page of its own")

const casesPerPage = 30

// visibilityCase is a line of a file in fixtures/visibility, with its marks filled in.
type visibilityCase struct {
	name, html   string
	seen, unseen string // the words that stand for each kind of text
	seenTimes    int
}

func readCases(t *testing.T, path string) []visibilityCase {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases []visibilityCase
	for line := range strings.Lines(string(text)) {
		name, html, ok := strings.Cut(line, " | ")
		if !ok {
			t.Fatalf("%s: no name in %q", path, line)
		}
		id := lettersFor(len(cases))
		c := visibilityCase{name: name, seen: "plain" + id, unseen: "secret" + id, seenTimes: strings.Count(html, "{SEEN}")}
		c.html = strings.NewReplacer(
			"{SEEN}", "The office on "+c.seen+" street closes at nine.",
			"{UNSEEN}", "Ferries from "+c.unseen+" quay leave hourly.",
			"$", "case"+id,
		).Replace(html)
		cases = append(cases, c)
	}
	return cases
}

// lettersFor spells a number in three letters.
func lettersFor(n int) string { return fmt.Sprintf("%c%c%c", 'a'+n/676%26, 'a'+n/26%26, 'a'+n%26) }

func caseFiles(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("../../../fixtures/visibility/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases found: %v", err)
	}
	return paths
}

func pageOf(cases []visibilityCase) string {
	var html strings.Builder
	for _, c := range cases {
		html.WriteString(`<article style="margin:24px 0">` + c.html + `</article><div style="clear:both"></div>`)
	}
	return html.String()
}

func TestCasesInTheBrowser(t *testing.T) {
	for _, path := range caseFiles(t) {
		size := casesPerPage
		if *alone || filepath.Base(path) == "page.txt" {
			size = 1
		}
		for cases := range slices.Chunk(readCases(t, path), size) {
			t.Run(filepath.Base(path)+"/"+cases[0].name, func(t *testing.T) {
				t.Parallel()
				doc, _ := measured(t, open(t, pageOf(cases)), Options{})
				for _, c := range cases {
					c.check(t, doc, true)
				}
			})
		}
	}
}

func (c visibilityCase) check(t *testing.T, doc *page.Document, complete bool) {
	t.Helper()
	text := doc.Root.SeenText()
	if strings.Contains(text, c.unseen) {
		t.Errorf("%s: leaked", c.name)
	}
	sentence := "The office on " + c.seen + " street closes at nine."
	if got := strings.Count(text, sentence); complete && got != c.seenTimes {
		t.Errorf("%s: seen text came back %d times, want %d; its sights are %q", c.name, got, c.seenTimes, sightsOf(doc, c.seen))
	}
}
