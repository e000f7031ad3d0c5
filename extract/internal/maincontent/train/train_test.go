package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"picket/extract/internal/maincontent"
)

func TestAlignPrefersTheCopyInContext(t *testing.T) {
	var passages [][]string
	for _, text := range []string{"the bridge is open again", "Home", "the bridge is open again", "Ann", "after a year of work on it", "Contact"} {
		passages = append(passages, wordsOf(text))
	}
	got := align(passages, wordsOf("The bridge is open again. Ann: after a year of work on it."))
	if want := []float32{0, 0, 1, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPagesOfOneSiteShareAFold(t *testing.T) {
	site := func(host string) uint32 {
		return siteOf(savedPage{HTML: `<link rel="canonical" href="https://` + host + `/a">`})
	}
	if site("www.example.com") != site("shop.example.co.uk") || site("example.com") == site("other.co.uk") {
		t.Error("sites are not told apart by their owner")
	}
}

func writePages(t *testing.T) (folder string) {
	t.Helper()
	var file bytes.Buffer
	zipped := gzip.NewWriter(&file)
	for i := range 6 {
		text := fmt.Sprintf("Ferry number %d leaves the north quay every morning, and takes forty minutes in calm weather.", i)
		html := `<nav><a href="/">Home</a></nav><p>` + text + `</p><footer>Harbour office</footer>`
		if err := json.NewEncoder(zipped).Encode(savedPage{ID: fmt.Sprint(i), Type: "article", Text: text, HTML: html}); err != nil {
			t.Fatal(err)
		}
	}
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "pages.jsonl.gz"), file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestFittedModelSurvivesStorage(t *testing.T) {
	few := chosen
	few.Trees = 40
	examples, err := readExamples(filepath.Join(writePages(t), "pages.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := fit(examples, few).Write(&file); err != nil {
		t.Fatal(err)
	}
	model, err := maincontent.ReadModel(&file)
	if err != nil {
		t.Fatal(err)
	}
	if opinions := model.Opinions(examples[0].survey); opinions[1] <= max(opinions[0], opinions[2], 0.5) {
		t.Errorf("opinions of the menu, the paragraph and the footer are %v", opinions)
	}
}
