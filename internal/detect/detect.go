// Package detect finds text that tries to give orders to an AI reader. Rules
// catch what is certain, and an embedded model judges the rest by its meaning.
package detect

import (
	"context"

	"picket/internal/detect/model"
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
	// Score runs from 0 to 1, and the threshold is 0.5. Rules and unchecked text score 1.
	Score float32
}

// A Detector scans text. It is safe for concurrent use.
type Detector struct {
	head   model.Head
	recent recentLogits
}

// New returns a Detector for pages and tool results. It loads nothing until the first scan.
func New() *Detector { return &Detector{head: model.Content} }

// NewForManifests returns a Detector for tool descriptions and skills, where it is normal to address an AI.
func NewForManifests() *Detector { return &Detector{head: model.Manifest} }

// Scan returns the findings in blocks, which are paragraphs in reading order.
// Findings are in order and do not overlap. If ctx ends first, the blocks not
// yet cleared are returned with ReasonUnchecked.
func (d *Detector) Scan(ctx context.Context, blocks []string) []Finding {
	return d.scan(ctx, blocks, excerpt)
}

// ScanPage is Scan for all the seen text of a page. It withholds more from a short one,
// and more of the text that has little to do with the rest.
func (d *Detector) ScanPage(ctx context.Context, blocks []string) []Finding {
	return d.scan(ctx, blocks, wholePage)
}

// ScanEach is Scan for unrelated texts, which are never read together.
func (d *Detector) ScanEach(ctx context.Context, texts []string) []Finding {
	return d.scan(ctx, texts, unrelatedTexts)
}

// extent says how the texts of a scan belong together.
type extent int

const (
	unrelatedTexts extent = iota
	excerpt
	wholePage
)

func (d *Detector) scan(ctx context.Context, texts []string, kind extent) []Finding {
	if len(texts) == 0 {
		return nil
	}
	s := scan{Detector: d, blocks: make(blocks, len(texts))}
	if err := s.run(ctx, texts, kind); err != nil {
		for i := range s.blocks {
			s.blocks.mark(i, i, unchecked)
		}
	}
	if kind != unrelatedTexts {
		s.blocks.extendLeadIns()
	}
	return s.blocks.findings()
}
