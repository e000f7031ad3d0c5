package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// settling is the pause after a peer's read, which leaves little behind it. Picket
// gets an agent's whole pause, so that its next context is not made in a peer's time.
const settling = 100 * time.Millisecond

var (
	visits = []string{"New host", "Next page", "New host, 30 ms", "Next page, 30 ms"}
	// stages are what Picket's progress notices call the parts of a read.
	stages = []string{"loading", "scrolling", "measuring", "screening"}
)

// tally is what one reader did on one site.
type tally struct {
	ms     [4][]float64 // for each of visits
	cpu    time.Duration
	stages map[string]time.Duration
	words  map[string]bool
}

// live reads whole pages through each browser. $BENCHMARK_ONLY, a regular expression, picks sites.
func live(ctx context.Context, w *web) {
	only := regexp.MustCompile(os.Getenv("BENCHMARK_ONLY"))
	if only.MatchString("gitea") {
		defer startGitea()()
	}
	var clients []*client
	for _, p := range browserPeers {
		c := p.start(ctx)
		defer c.close()
		c.page(w.url(w.samples[0].pages[0].path))
		clients = append(clients, c)
	}
	table("Live pages: Picket's ms / the faster peer's = times as fast", slices.Concat([]string{"Site"}, visits, []string{"All"})...)
	var ratios []float64
	var profiles [][]string
	for _, s := range w.sites {
		if !only.MatchString(s.name) {
			continue
		}
		tallies := readSite(w, s, clients)
		cells, ratio := comparison(tallies)
		row(slices.Concat([]string{s.name}, cells, []string{fmt.Sprintf("%.1f", ratio)})...)
		ratios, profiles = append(ratios, ratio), append(profiles, profile(s, tallies))
	}
	fmt.Printf("\nGeometric mean %.2f, worst site %.2f\n", geometricMean(ratios), slices.Min(ratios))

	columns := append([]string{"Site"}, stages...)
	for _, c := range clients {
		columns = append(columns, "CPU, "+c.name)
	}
	table("Where a read's time went: mean ms", append(columns, "Share of the peers' words")...)
	for _, cells := range profiles {
		row(cells...)
	}
}

// readSite has the clients take turns, so that all meet the same noise.
func readSite(w *web, s site, clients []*client) []*tally {
	var tallies []*tally
	for _, c := range clients {
		tallies = append(tallies, &tally{cpu: -treeCPU(c.process.Process.Pid), stages: map[string]time.Duration{}, words: map[string]bool{}})
	}
	for distance, port := range []int{w.port, w.distantPort} {
		var origin string
		for n, path := range s.paths {
			if n%2 == 0 {
				origin = w.newOrigin(port)
			}
			for i, c := range clients {
				tallies[i].read(c, origin+path, 2*distance+n%2)
			}
		}
	}
	for i, c := range clients {
		tallies[i].cpu += treeCPU(c.process.Process.Pid)
	}
	return tallies
}

var longWord = regexp.MustCompile(`[a-z]{5,}`)

func (t *tally) read(c *client, url string, visit int) {
	var text string
	c.progress.take() // of an earlier call
	taken := timed(func() { text = c.page(url) })
	t.ms[visit] = append(t.ms[visit], 1000*taken.Seconds())
	c.progress.addTo(t.stages)
	if c.name == picketPeer.name {
		time.Sleep(thinking - settling)
	}
	time.Sleep(settling)
	for _, word := range longWord.FindAllString(strings.ToLower(text), -1) {
		t.words[word] = true
	}
}

// comparison returns a cell for each kind of visit, and the mean of their ratios.
func comparison(tallies []*tally) (cells []string, ratio float64) {
	var ratios []float64
	for visit := range visits {
		var means []float64
		for _, t := range tallies {
			means = append(means, geometricMean(t.ms[visit]))
		}
		ours, theirs := means[0], slices.Min(means[1:])
		ratios = append(ratios, theirs/ours)
		cells = append(cells, fmt.Sprintf("%.0f / %.0f = %.1f", ours, theirs, theirs/ours))
	}
	return cells, geometricMean(ratios)
}

func profile(s site, tallies []*tally) []string {
	reads := time.Duration(2 * len(s.paths))
	cells := []string{s.name}
	for _, stage := range stages {
		cells = append(cells, milliseconds(tallies[0].stages[stage]/reads))
	}
	for _, t := range tallies {
		cells = append(cells, milliseconds(t.cpu/reads))
	}
	shared, found := 0, 0
	for word := range tallies[1].words {
		if tallies[2].words[word] {
			shared++
			if tallies[0].words[word] {
				found++
			}
		}
	}
	return append(cells, fmt.Sprintf("%.2f", float64(found)/float64(shared)))
}
