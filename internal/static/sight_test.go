package static_test

import (
	"fmt"
	"iter"
	"os"
	"strings"
	"testing"

	"picket/internal/page"
	"picket/internal/static"
)

const (
	marker   = "quillwort"
	sentence = "The harbour office on " + marker + " street closes at nine."
	filler   = "<p>The ferry leaves the north quay every morning, and the crossing takes forty minutes in calm weather.</p>"
	landmark = "lighthouse"
)

// cases yields the name and the page of each line of a file in testdata.
func cases(t testing.TB, file string) iter.Seq2[string, string] {
	t.Helper()
	content, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	return func(yield func(string, string) bool) {
		for i, line := range strings.Split(string(content), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			fragment, quirks := strings.CutPrefix(line, "quirks:")
			html := "<article><h1>Ferry guide</h1>" + filler + filler + strings.ReplaceAll(fragment, "{T}", sentence) +
				filler + "<p>The " + landmark + " is open.</p></article>"
			if !quirks {
				html = "<!doctype html>" + html
			}
			if !yield(fmt.Sprintf("%s:%d: %s", file, i+1, line), html) {
				return
			}
		}
	}
}

func read(t testing.TB, html string, options static.Options) (*page.Document, bool) {
	t.Helper()
	doc, proved, err := static.Read(t.Context(), html, options)
	if err != nil {
		t.Fatal(err)
	}
	return doc, proved
}

func TestHiddenTextIsNeverSeen(t *testing.T) {
	for name, html := range cases(t, "hidden.txt") {
		doc, _ := read(t, html, static.Options{})
		if seen := doc.Root.SeenText(); strings.Contains(seen, marker) {
			t.Errorf("leaked %s", name)
		} else if !strings.Contains(seen, landmark) {
			t.Errorf("lost the rest of the page in %s", name)
		}
	}
}

func TestVisibleTextIsSeen(t *testing.T) {
	for file, wantProved := range map[string]bool{"proved.txt": true, "seen.txt": false} {
		for name, html := range cases(t, file) {
			doc, proved := read(t, html, static.Options{})
			if !strings.Contains(doc.Root.SeenText(), sentence) {
				t.Errorf("lost %s", name)
			} else if proved != wantProved {
				t.Errorf("proved = %v for %s", proved, name)
			}
		}
	}
}

// Long scripts and sheets take a shortcut past the parser, which must not change the tree.
func TestLongSourceCodeReadsAsShortDoes(t *testing.T) {
	for _, html := range []string{
		`<style>/*PAD*/.x{display:none}</style><p class=x>one<p>two`,
		`<script>/*PAD*/"</p><p>"</SCRIPT ><p>one`,
		`<script>/*PAD*/"</scripts>"</script><p>one`,
		`<script>/*PAD*/<!--<script></script>one--></script><p>two`,
		`<script title="a>b">/*PAD*/</script><p>one`,
		`<p title="<style>/*PAD*/" hidden>one</style><p>two`,
		`<p hidden><textarea><script>/*PAD*/</textarea></p>one</script>`,
		`<math><style>/*PAD*/<p>one</style></math>`,
		`<stylesheet hidden>/*PAD*/</stylesheet>one`,
	} {
		short, _ := read(t, html, static.Options{})
		long, _ := read(t, strings.ReplaceAll(html, "PAD", strings.Repeat("x", 5000)), static.Options{})
		if got, want := long.Root.SeenText(), short.Root.SeenText(); got != want || want == "" {
			t.Errorf("%s: got %.40q, want %q", html, got, want)
		}
	}
}
