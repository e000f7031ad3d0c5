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

// live reads each page in turn with each browser, so that all meet the same noise.
func live(ctx context.Context, w *web) {
	columns := []string{"Page"}
	var clients []*client
	for _, p := range browserPeers {
		c := p.start(ctx)
		defer c.close()
		clients, columns = append(clients, c), append(columns, p.name)
	}
	table("Live pages: median ms (characters returned)", append(columns, "Times as fast")...)

	var ratios []float64
	for _, page := range w.samples {
		times, texts := make([][]time.Duration, len(clients)), make([]string, len(clients))
		for range rounds + 1 {
			for i, c := range clients {
				time.Sleep(thinking)
				times[i] = append(times[i], timed(func() { texts[i] = c.page(w.url(page.path)) }))
			}
		}
		cells, medians := []string{page.name}, make([]time.Duration, len(clients))
		for i := range clients {
			medians[i] = median(times[i][1:])
			cells = append(cells, timeAndLength(medians[i], texts[i]))
		}
		ratio := float64(min(medians[1], medians[2])) / float64(medians[0])
		ratios = append(ratios, ratio)
		row(append(cells, fmt.Sprintf("%.1f", ratio))...)
	}
	fmt.Printf("\nGeometric mean, against the faster peer on each page: %.2f\n", geometricMean(ratios))
}

// static reads the main content of each page without a browser.
func static(ctx context.Context, w *web) {
	ours, fetcher := picketPeer.start(ctx), fetchPeer.start(ctx)
	defer ours.close()
	defer fetcher.close()
	reader := must(picket.New(picket.Config{}))
	defer reader.Close()
	trafilatura := startTrafilatura()

	table("No browser: median ms (characters returned)", "Page", "Picket, Go API", "Picket, MCP", "trafilatura, in process", "mcp-server-fetch")
	var apiRatios, mcpRatios []float64
	for _, page := range w.samples {
		var apiText, mcpText, theirText, fetchText string
		api := medianOf(rounds, func() {
			apiText = must(reader.Observe(ctx, picket.Request{HTML: page.html, Engine: "static", MaxLength: whole})).Content()
		})
		overMCP := medianOf(rounds, func() {
			mcpText = ours.call("picket_observe", map[string]any{"html": page.html, "engine": "static", "max_length": whole})
		})
		times := make([]time.Duration, rounds+1)
		for i := range times {
			times[i], theirText = trafilatura(page.html)
		}
		theirs := median(times[1:])
		fetch := medianOf(1, func() { fetchText = fetcher.page(w.url(page.path)) })

		apiRatios, mcpRatios = append(apiRatios, float64(theirs)/float64(api)), append(mcpRatios, float64(theirs)/float64(overMCP))
		row(page.name, timeAndLength(api, apiText), timeAndLength(overMCP, mcpText), timeAndLength(theirs, theirText), timeAndLength(fetch, fetchText))
	}
	fmt.Printf("\nTimes as fast as trafilatura, geometric mean: %.2f through the Go API, %.2f through MCP\n",
		geometricMean(apiRatios), geometricMean(mcpRatios))
}

// startTrafilatura returns a function that extracts a page, and says how long trafilatura itself took.
func startTrafilatura() func(html string) (time.Duration, string) {
	python := exec.Command("python", "time_trafilatura.py")
	python.Stderr = os.Stderr
	in, out := json.NewEncoder(must(python.StdinPipe())), json.NewDecoder(must(python.StdoutPipe()))
	check(python.Start())
	return func(html string) (time.Duration, string) {
		var answer struct {
			Nanoseconds time.Duration
			Text        string
		}
		check(in.Encode(html))
		check(out.Decode(&answer))
		return answer.Nanoseconds, answer.Text
	}
}

func timeAndLength(taken time.Duration, text string) string {
	return fmt.Sprintf("%s (%d)", milliseconds(taken), utf8.RuneCountInString(text))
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
			c.page(w.url(w.samples[0].path))
			toPage = append(toPage, time.Since(begin))
			time.Sleep(time.Second)
			idle = max(idle, memoryOf(c.process.Process.Pid, "Rss:"))
			c.close()
		}
		row(p.name, milliseconds(median(toList)), milliseconds(median(toPage)), fmt.Sprint(idle>>20))
	}
}
