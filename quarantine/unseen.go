package quarantine

import (
	"context"
	"slices"
	"time"

	"picket/internal/detect"
	"picket/internal/page"
)

// Unseen text is dropped whatever it says, so a search of it can only change the verdict.
const (
	unseenBudget = 3 * time.Second
	// Pages hide templates and data by the kilobyte, so an alarm on those takes a clearer finding.
	leastUnseenScore = 0.7
)

// unseenReport is what a page's unseen text amounts to.
type unseenReport struct {
	counts   map[string]int
	evidence []Evidence
}

func (s *Screener) scanUnseen(ctx context.Context, doc *page.Document, smuggled []smuggledText) unseenReport {
	ctx, cancel := context.WithTimeout(ctx, unseenBudget)
	defer cancel()
	report := unseenReport{counts: map[string]int{}}

	blocks := blocksOf(doc.Root, func(n *page.Node) bool { return n.Sight != page.Seen || isBlank(n.Text) })
	for i := range blocks {
		report.counts[blocks[i].runs[0].node.Sight.String()]++
	}
	texts := textsOf(blocks)
	for _, finding := range beyondDoubt(s.detector.Scan(ctx, texts)) {
		covered := blocks[finding.First : finding.Last+1]
		evidence := evidenceOf(finding, passageOf(texts, finding), covered[0].runs[0].node.Sight)
		evidence.Box = boxOf(covered)
		report.evidence = append(report.evidence, evidence)
	}

	loose := make([]string, 0, len(smuggled)+len(doc.Undrawn))
	for _, passage := range smuggled {
		report.counts[page.Invisible.String()]++
		loose = append(loose, string(passage.text))
	}
	loose = append(loose, slices.Compact(slices.Sorted(slices.Values(doc.Undrawn)))...)
	for _, finding := range beyondDoubt(s.detector.ScanEach(ctx, loose)) {
		evidence := evidenceOf(finding, passageOf(loose, finding), page.NotRendered)
		if finding.First < len(smuggled) {
			evidence.Sight, evidence.Box = page.Invisible, smuggled[finding.First].holder.Box
		}
		report.evidence = append(report.evidence, evidence)
	}
	return report
}

func beyondDoubt(findings []detect.Finding) []detect.Finding {
	return slices.DeleteFunc(findings, func(finding detect.Finding) bool { return finding.Score < leastUnseenScore })
}

func (s *Safe) addUnseen(report unseenReport) {
	s.hidden = report.counts
	for _, evidence := range report.evidence {
		evidence.Reason += ", in unseen text (" + evidence.Sight.String() + ")"
		s.record(evidence)
	}
}
