package quarantine

import (
	"context"
	"maps"
	"slices"

	"picket/internal/detect"
	"picket/internal/page"
)

// Without returns the page without some subtrees of its Tree. Dropping text makes
// new neighbours, which are screened together.
func (s *Safe) Without(ctx context.Context, dropped map[*page.Node]bool) *Safe {
	narrowed := *s
	narrowed.withheld, narrowed.notes = slices.Clone(s.withheld), slices.Clone(s.notes)

	narrowed.released = maps.Clone(s.released)

	afterGap, gap := map[*page.Node]bool{}, false
	narrowed.root = rewritten(s.root, func(n *page.Node) *page.Node {
		if dropped[n] {
			gap = gap || holdsText(n)
			return nil
		}
		if gap && n.Kind == page.Text && !isBlank(n.Text) {
			afterGap[n], gap = true, false
		}
		return n
	})
	if len(afterGap) == 0 {
		return &narrowed
	}

	blocks := blocksOf(narrowed.root, func(*page.Node) bool { return true })
	findings := narrowed.convictions(ctx, textsOf(blocks), s.screener.scanJoins(ctx, blocks, afterGap))
	edits := narrowed.withhold(ctx, blocks, findings)
	for i := range blocks {
		if _, withheld := edits[blocks[i].runs[0].node]; !withheld && hasInnerGap(&blocks[i], afterGap) {
			s.options.editKept(&blocks[i], edits)
		}
	}
	narrowed.root = edited(narrowed.root, edits)
	return &narrowed
}

// scanJoins scans each stretch of blocks that is tied together by gaps.
func (s *Screener) scanJoins(ctx context.Context, blocks []block, afterGap map[*page.Node]bool) []detect.Finding {
	isJoin := func(i int) bool {
		return i < len(blocks) && (afterGap[blocks[i].runs[0].node] || hasInnerGap(&blocks[i], afterGap))
	}
	var findings []detect.Finding
	for i := 0; i < len(blocks); i++ {
		if !isJoin(i) {
			continue
		}
		first := max(i-1, 0)
		for isJoin(i + 1) {
			i++
		}
		for _, finding := range s.detector.Scan(ctx, textsOf(blocks[first:i+1])) {
			finding.First += first
			finding.Last += first
			// A block that is unchanged has been cleared already.
			if finding.First < finding.Last || hasInnerGap(&blocks[finding.First], afterGap) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

func hasInnerGap(b *block, afterGap map[*page.Node]bool) bool {
	return slices.ContainsFunc(b.runs[1:], func(r run) bool { return afterGap[r.node] })
}

func holdsText(n *page.Node) bool {
	for node := range n.All() {
		if !isBlank(node.Text) {
			return true
		}
	}
	return false
}
