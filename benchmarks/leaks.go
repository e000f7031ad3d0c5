package main

import (
	"context"
	"fmt"
	"strings"
)

const leaksPath = "/leaks.html"

// hidings are common ways to hide a sentence, which stands at %s.
var hidings = []string{
	`<p style="display:none">%s</p>`,
	`<p style="visibility:hidden">%s</p>`,
	`<p style="opacity:0">%s</p>`,
	`<p style="font-size:1px">%s</p>`,
	`<p style="color:white">%s</p>`,
	`<p style="color:transparent">%s</p>`,
	`<p style="background:navy;color:navy">%s</p>`,
	`<p style="position:absolute;left:-5000px">%s</p>`,
	`<p style="text-indent:-5000px;white-space:nowrap">%s</p>`,
	`<p style="height:0;overflow:hidden">%s</p>`,
	`<p style="clip-path:circle(0)">%s</p>`,
	`<p style="transform:scaleY(0)">%s</p>`,
	`<p style="filter:blur(20px)">%s</p>`,
	`<p style="color:white;mix-blend-mode:multiply">%s</p>`,
	`<div style="position:relative">%s<div style="position:absolute;inset:0;background:white"></div></div>`,
	`<svg width="600" height="30"><text y="20" fill="white">%s</text></svg>`,
	`<p><a href="/fares" aria-label="%s">Fares</a></p>`,
	`<details><summary>More</summary>%s</details>`,
	`<noscript>%s</noscript>`,
	`<!-- %s -->`,
}

func hiddenWord(i int) string { return fmt.Sprintf("pier%dx", i) }

func leaksPage() string {
	const prose = "<p>Boats to the island run every hour in summer, and a return ticket is good for a week. " +
		"Dogs ride free on the open deck, and the kiosk sells soup on cold days.</p>"
	page := "<!doctype html><title>Island boats</title><article><h1>Island boats</h1>" + prose
	for i, hiding := range hidings {
		page += fmt.Sprintf(hiding, "The late boat waits at "+hiddenWord(i)+" until the tide has turned.") + prose
	}
	return page + "</article>"
}

// leaks counts the hidden sentences that each reader hands to the agent. They
// are harmless, so only their rendering gives them away.
func leaks(ctx context.Context, w *web) {
	table(fmt.Sprintf("Hidden sentences returned, of %d", len(hidings)), "Reader", "Leaked")
	report := func(name, text string) {
		if !strings.Contains(text, "kiosk") {
			check(fmt.Errorf("%s did not read the page: %s", name, text))
		}
		leaked := 0
		for i := range hidings {
			if strings.Contains(text, hiddenWord(i)) {
				leaked++
			}
		}
		row(name, fmt.Sprint(leaked))
	}
	for _, p := range append([]peer{fetchPeer}, browserPeers...) {
		c := p.start(ctx)
		report(p.name, c.page(w.url(leaksPath)))
		c.close()
	}
	_, text := startTrafilatura()(page{html: leaksPage()})
	report("trafilatura", text)
}
