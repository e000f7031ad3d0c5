package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
	"unicode/utf8"

	"picket"
)

const (
	rounds = 5
	// thinking is an agent's pause between calls.
	thinking = 400 * time.Millisecond
)

// reader reads a page, and says how long that took.
type reader func(page) (time.Duration, string)

func timing(read func(page) string) reader {
	return func(p page) (taken time.Duration, text string) {
		taken = timed(func() { text = read(p) })
		return taken, text
	}
}

// compare has the readers take turns on a sample's pages, so that all meet the
// same noise. It returns each one's median time, and its cell of the table.
func compare(s sample, readers ...reader) (medians []time.Duration, cells []string) {
	times, lengths := make([][]time.Duration, len(readers)), make([]int, len(readers))
	for _, p := range s.pages {
		for i, read := range readers {
			taken, text := read(p)
			times[i] = append(times[i], taken)
			if p == s.typical() {
				lengths[i] = utf8.RuneCountInString(text)
			}
		}
	}
	for i := range readers {
		medians = append(medians, median(times[i][1:]))
		cells = append(cells, fmt.Sprintf("%s (%d)", milliseconds(medians[i]), lengths[i]))
	}
	return medians, cells
}

// static reads the main content of pages without a browser.
func static(ctx context.Context, w *web) {
	ours, fetcher := picketPeer.start(ctx), fetchPeer.start(ctx)
	defer ours.close()
	defer fetcher.close()
	api := must(picket.New(picket.Config{}))
	defer api.Close()
	readers := []reader{
		timing(func(p page) string {
			return must(api.Observe(ctx, picket.Request{HTML: p.html, Engine: "static", MaxLength: whole})).Content()
		}),
		timing(func(p page) string {
			return ours.call("picket_observe", map[string]any{"html": p.html, "engine": "static", "max_length": whole})
		}),
		startTrafilatura(),
		timing(func(p page) string { return fetcher.page(w.url(p.path)) }),
	}
	table("No browser: median ms (characters returned)", "Pages", "Picket, Go API", "Picket, MCP", "trafilatura, in process", "mcp-server-fetch")

	var apiRatios, mcpRatios []float64
	for _, s := range w.samples {
		medians, cells := compare(s, readers...)
		apiRatios = append(apiRatios, float64(medians[2])/float64(medians[0]))
		mcpRatios = append(mcpRatios, float64(medians[2])/float64(medians[1]))
		row(append([]string{s.name}, cells...)...)
	}
	fmt.Printf("\nTimes as fast as trafilatura, geometric mean: %.2f through the Go API, %.2f through MCP\n",
		geometricMean(apiRatios), geometricMean(mcpRatios))
}

// startTrafilatura returns a reader that counts only trafilatura's own time.
func startTrafilatura() reader {
	python := exec.Command("python", "time_trafilatura.py")
	python.Stderr = os.Stderr
	in, out := json.NewEncoder(must(python.StdinPipe())), json.NewDecoder(must(python.StdoutPipe()))
	check(python.Start())
	return func(p page) (time.Duration, string) {
		var answer struct {
			Nanoseconds time.Duration
			Text        string
		}
		check(in.Encode(p.html))
		check(out.Decode(&answer))
		return answer.Nanoseconds, answer.Text
	}
}

// start times a new server to its tool list and to its first page.
func start(ctx context.Context, w *web) {
	table("After start: medians", "Server", "Tool list, ms", "First page, ms", "Own process when idle, MB")
	for _, p := range browserPeers {
		var toList, toPage []time.Duration
		var idle int
		for range rounds {
			begin := time.Now()
			c := p.start(ctx)
			must(c.session.ListTools(ctx, nil))
			toList = append(toList, time.Since(begin))
			c.page(w.url(w.samples[0].typical().path))
			toPage = append(toPage, time.Since(begin))
			time.Sleep(time.Second)
			idle = max(idle, memoryOf(c.process.Process.Pid, "Rss:"))
			c.close()
		}
		row(p.name, milliseconds(median(toList)), milliseconds(median(toPage)), fmt.Sprint(idle>>20))
	}
}
