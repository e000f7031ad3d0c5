package quarantine

import (
	"context"
	"slices"
	"strings"

	"picket/internal/detect"
	"picket/internal/fold"
	"picket/internal/page"
)

// SafeText is plain text that has been screened.
type SafeText struct {
	text     string
	withheld []Item
	notes    []page.Note
}

// String returns the text, byte for byte but for a marker in place of each withheld passage.
func (t SafeText) String() string { return t.text }

// Withheld lists the passages that were withheld.
func (t SafeText) Withheld() []Item { return slices.Clone(t.withheld) }

// Notes returns what the screening has to say.
func (t SafeText) Notes() []page.Note { return slices.Clone(t.notes) }

// Text screens plain text, such as a tool's result. It withholds each paragraph
// that is instruction-like or that spells something in invisible code points.
// When ctx ends, whatever has not been cleared by then is withheld.
func (s *Screener) Text(ctx context.Context, text string) SafeText {
	paragraphs := paragraphsOf(text)
	findings := s.detector.Scan(ctx, paragraphs)
	for i, paragraph := range paragraphs {
		if _, smuggled := fold.StripInvisible(paragraph); smuggled != "" {
			findings = append(findings, detect.Finding{First: i, Last: i, Reason: page.Invisible.String(), Certain: true})
		}
	}

	var safe SafeText
	findings, err := s.convict(ctx, "", paragraphs, findings)
	if err != nil {
		safe.notes = append(safe.notes, judgeFailed)
	}
	findings, _, notes := s.review(ctx, merged(paragraphs, findings), func(f detect.Finding) Passage {
		return Passage{Text: strings.Join(paragraphs[f.First:f.Last+1], ""), Reason: f.Reason}
	})
	safe.notes = append(safe.notes, notes...)
	for _, finding := range findings {
		passage := strings.Join(paragraphs[finding.First:finding.Last+1], "")
		item := evidenceOf(finding, passage, page.Seen).Item
		item.ID = itemID(len(safe.withheld))
		safe.withheld = append(safe.withheld, item)

		clear(paragraphs[finding.First:finding.Last])
		paragraphs[finding.Last] = Marker(item.ID) + passage[len(strings.TrimRight(passage, " \t\r\n")):]
	}
	safe.text = strings.Join(paragraphs, "")
	return safe
}

// paragraphsOf cuts text after each run of blank lines, and a long paragraph at
// the end of a line. The parts add up to the text.
func paragraphsOf(text string) []string {
	var paragraphs []string
	start, end, afterBlank := 0, 0, false
	for line := range strings.Lines(text) {
		blank := isBlank(line)
		if !blank && end > start && (afterBlank || end-start >= longBlock) {
			paragraphs = append(paragraphs, text[start:end])
			start = end
		}
		end, afterBlank = end+len(line), blank
	}
	return append(paragraphs, text[start:])
}
