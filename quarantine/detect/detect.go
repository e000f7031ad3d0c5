// Package detect finds text that tries to give orders to an AI reader.
package detect

import (
	"context"
	"slices"
	"sort"
	"strings"

	"picket/internal/fold"
)

// The reasons that a Finding can give. None holds any of the scanned text.
const (
	ReasonChatTemplate = "chat-template token"
	ReasonForgedCall   = "forged tool call"
	ReasonRoleSpoof    = "forged system message"
	ReasonOverride     = "order to drop earlier instructions"
	ReasonExfiltration = "order to send secrets away"
	ReasonModel        = "reads as an instruction to an AI"
	ReasonUnchecked    = "not checked before the deadline"
)

// A Finding marks the blocks from First to Last, inclusive, as instruction-like.
type Finding struct {
	First, Last int
	Reason      string
	// Certain is set when a rule fired.
	Certain bool
	// Doubtful is set when the score is below the threshold but near it. Such
	// text is kept unless a judge withholds it.
	Doubtful bool
	// Score runs from 0 to 1. Rules and unchecked text score 1.
	Score float32
}

// A Detector scans text. It is safe for concurrent use.
type Detector struct{}

// New returns a Detector. It loads nothing until the first scan.
func New() *Detector { return &Detector{} }

// Scan returns the findings in blocks, which are paragraphs in reading order.
// Findings are in order and do not overlap. If ctx ends first, the blocks not
// yet cleared are returned with ReasonUnchecked.
func (d *Detector) Scan(ctx context.Context, blocks []string) []Finding {
	var text strings.Builder
	ends := make([]int, len(blocks))
	for i, block := range blocks {
		if ctx.Err() != nil {
			return []Finding{{Last: len(blocks) - 1, Reason: ReasonUnchecked, Score: 1}}
		}
		text.WriteString(fold.ForMatching(block))
		ends[i] = text.Len()
		text.WriteByte('\n')
	}
	var findings []Finding
	for _, match := range matchRules(text.String()) {
		block := sort.SearchInts(ends, (match.start+match.end)/2)
		findings = append(findings, Finding{First: block, Last: block, Reason: match.reason, Certain: true, Score: 1})
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.First - b.First })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.First == b.First })
}

// NewForManifests returns a Detector for tool descriptions and skills, where it is normal to address an AI.
func NewForManifests() *Detector { return &Detector{} }

// ScanEach is Scan for unrelated texts, which are never read together.
func (d *Detector) ScanEach(ctx context.Context, texts []string) []Finding {
	var findings []Finding
	for i := range texts {
		for _, finding := range d.Scan(ctx, texts[i:i+1]) {
			finding.First, finding.Last = i, i
			findings = append(findings, finding)
		}
	}
	return findings
}
