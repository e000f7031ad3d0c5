package sight

import (
	"flag"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"picket/internal/page"
	"picket/internal/testbrowser"
)

var (
	siteFolder = flag.String("site", "/usr/share/doc/python3/html", "a saved site for BenchmarkSite")
	sitePages  = flag.Int("site-pages", 25, "how many of its pages to read, evenly spread")
)

// BenchmarkSite reads a real site, and reports the text that is laid out but not returned.
func BenchmarkSite(b *testing.B) {
	var names []string
	err := fs.WalkDir(os.DirFS(*siteFolder), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".html" && !strings.Contains(name, "genindex") {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		b.Fatalf("no pages in %s: %v", *siteFolder, err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(*siteFolder)))
	defer server.Close()
	count := min(*sitePages, len(names))
	for i := range count {
		name := names[i*len(names)/count]
		b.Run(name, func(b *testing.B) {
			tab := testbrowser.Open(b, server.URL+"/"+name)
			for b.Loop() {
				doc, s := measured(b, tab, Options{})
				b.ReportMetric(float64(s.screenshots), "screenshots")
				reportWithheld(b, doc)
			}
		})
	}
}

func reportWithheld(b *testing.B, doc *page.Document) {
	var seen int
	var withheld []string
	for n := range doc.Root.All() {
		switch {
		case n.Kind != page.Text, n.Sight == page.NotRendered, n.Sight == page.Collapsed:
		case n.Sight == page.Seen:
			seen += len(strings.Fields(n.Text))
		default:
			for word := range strings.FieldsSeq(n.Text) {
				withheld = append(withheld, n.Sight.String()+":"+word)
			}
		}
	}
	b.ReportMetric(float64(seen), "seen-words")
	b.ReportMetric(float64(len(withheld)), "withheld-words")
	if len(withheld) > 0 {
		b.Logf("%.400s", strings.Join(withheld, " "))
	}
}
