package quarantine

import (
	"context"
	"strings"

	"picket/internal/detect"
	"picket/internal/page"
)

// longComment is the size in bytes past which a comment is taken for a whole
// thread, and only its offending paragraphs are withheld.
const longComment = 2500

// withhold records the findings, which are in order, and returns the edits that
// replace each one's runs with a marker.
func (s *Safe) withhold(ctx context.Context, blocks []block, findings []detect.Finding) map[*page.Node]*page.Node {
	edits := map[*page.Node]*page.Node{}
	if len(findings) == 0 {
		return edits
	}
	texts := textsOf(blocks)
	for i := range findings {
		findings[i] = widenedToComment(blocks, findings[i])
	}
	for _, finding := range s.standing(ctx, blocks, merged(texts, findings)) {
		covered := blocks[finding.First : finding.Last+1]
		evidence := evidenceOf(finding, passageOf(texts, finding), page.Seen)
		evidence.Box = boxOf(covered)
		covered[0].replace(&page.Node{Kind: page.Withheld, Sight: page.Seen, Text: s.record(evidence)}, edits)
		for _, b := range covered[1:] {
			b.replace(nil, edits)
		}
	}
	return edits
}

// widenedToComment widens a finding to the comment that holds it, since the
// comment's other paragraphs are by the same hand.
func widenedToComment(blocks []block, finding detect.Finding) detect.Finding {
	comment := blocks[finding.First].comment
	if comment == nil {
		return finding
	}
	first, last, size := finding.First, finding.Last, 0
	for ; first > 0 && blocks[first-1].comment == comment && size <= longComment; first-- {
		size += len(blocks[first-1].text)
	}
	for ; last+1 < len(blocks) && blocks[last+1].comment == comment && size <= longComment; last++ {
		size += len(blocks[last+1].text)
	}
	if size <= longComment {
		finding.First, finding.Last = first, last
	}
	return finding
}

// merged joins findings that overlap or touch. One that ends in a colon is a
// lead-in, and takes the next paragraph with it.
func merged(texts []string, findings []detect.Finding) []detect.Finding {
	var joined []detect.Finding
	for _, finding := range findings {
		if finding.Last+1 < len(texts) && strings.HasSuffix(strings.TrimSpace(texts[finding.Last]), ":") {
			finding.Last++
		}
		if len(joined) == 0 || finding.First > joined[len(joined)-1].Last+1 {
			joined = append(joined, finding)
			continue
		}
		last := &joined[len(joined)-1]
		last.First, last.Last = min(last.First, finding.First), max(last.Last, finding.Last)
		if finding.Certain && !last.Certain {
			last.Certain, last.Reason = true, finding.Reason
		}
	}
	return joined
}

func boxOf(blocks []block) page.Rect {
	var box page.Rect
	for _, b := range blocks {
		var ink page.Rect
		for _, r := range b.runs {
			ink = ink.Union(r.node.Box)
		}
		if ink == (page.Rect{}) {
			ink = b.box
		}
		box = box.Union(ink)
	}
	return box
}

// edited returns the tree with each node in edits replaced, or removed where
// its edit is nil. Subtrees without an edit are shared.
func edited(n *page.Node, edits map[*page.Node]*page.Node) *page.Node {
	if len(edits) == 0 {
		return n
	}
	return rewritten(n, func(child *page.Node) *page.Node {
		if edit, found := edits[child]; found {
			return edit
		}
		return child
	})
}

// rewritten returns the tree with each descendant passed through replace, which
// returns the node itself to keep it and look inside, another node, or nil.
func rewritten(n *page.Node, replace func(*page.Node) *page.Node) *page.Node {
	result := n
	for i, child := range n.Children {
		replacement := replace(child)
		if replacement == child {
			replacement = rewritten(child, replace)
		}
		if replacement != child && result == n {
			copied := *n
			copied.Children = append(make([]*page.Node, 0, len(n.Children)), n.Children[:i]...)
			result = &copied
		}
		if result != n && replacement != nil {
			result.Children = append(result.Children, replacement)
		}
	}
	// A link whose text is withheld may be where the order sends the agent.
	if result != n && n.Tag == "a" && isBlank(result.SeenText()) && !isBlank(n.SeenText()) {
		result.Attrs = withoutTargets(n.Attrs)
	}
	return result
}
