package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"strings"

	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
	"picket/internal/page"
	"picket/internal/static"
	"picket/quarantine"
)

// savedPage is a row of pages.jsonl.gz.
type savedPage struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Text string `json:"text"` // the main content
	HTML string `json:"html"`
}

// example is a page with its passages labelled.
type example struct {
	id, kind  string
	site      uint32
	title     string
	root      *page.Node
	reference []string
	survey    *features.Survey
	words     [][]string                // of each passage
	targets   []float32                 // the share of each passage's words that is main content
	scores    map[features.Word]float32 // from wordScores
}

func readExamples(path string) ([]*example, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	screener := quarantine.NewScreener(nil)
	var examples []*example
	for rows := json.NewDecoder(unzipped); rows.More(); {
		var saved savedPage
		if err := rows.Decode(&saved); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		doc, _, err := static.Read(context.Background(), saved.HTML, static.Options{})
		if err != nil {
			return nil, fmt.Errorf("page %s: %w", saved.ID, err)
		}
		safe := screener.Screen(context.Background(), page.Seal(doc), quarantine.Options{})
		e := example{id: saved.ID, kind: saved.Type, site: siteOf(saved), title: safe.Title(), reference: wordsOf(saved.Text)}
		examples = append(examples, e.withTree(page.Unseal(safe.Tree())))
	}
	return examples, nil
}

// withTree returns the example with that tree, surveyed and labelled.
func (e example) withTree(root *page.Node) *example {
	index := passage.Split(root)
	e.root, e.scores, e.words = root, nil, make([][]string, len(index.Passages))
	for i := range index.Passages {
		e.words[i] = wordsOf(index.Passages[i].Text())
	}
	e.survey, e.targets = features.NewSurvey(index, e.title), align(e.words, e.reference)
	return &e
}

var (
	ownAddress = regexp.MustCompile(`<(?:link[^>]*canonical|meta[^>]*og:url)[^>]*>`)
	anyHost    = regexp.MustCompile(`https?://([\w.-]+)`)
)

// siteOf returns a number for the page's domain: the one that it declares, or
// else the one that it names most. It only keeps a site's pages in one fold.
func siteOf(saved savedPage) uint32 {
	hosts := anyHost.FindAllStringSubmatch(ownAddress.FindString(saved.HTML), 1)
	if hosts == nil {
		hosts = anyHost.FindAllStringSubmatch(saved.HTML, -1)
	}
	counts, site := map[string]int{}, saved.ID
	for _, host := range hosts {
		domain := domainOf(host[1])
		if counts[domain]++; counts[domain] > counts[site] {
			site = domain
		}
	}
	return crc32.ChecksumIEEE([]byte(site))
}

// domainOf returns the label that names a host's owner, as "example" in "shop.example.co.uk".
func domainOf(host string) string {
	labels := strings.Split(strings.ToLower(host), ".")
	owner := max(len(labels)-2, 0)
	if owner > 0 && len(labels[owner]) <= 3 && len(labels[owner+1]) == 2 {
		owner--
	}
	return labels[owner]
}
