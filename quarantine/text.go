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
	places   []Place
	notes    []page.Note
}

// String returns the text, byte for byte but for a marker in place of each withheld passage.
func (t SafeText) String() string { return t.text }

// Withheld lists the passages that were withheld.
func (t SafeText) Withheld() []Item { return slices.Clone(t.withheld) }

// Place is a range of bytes.
type Place struct{ Start, End int }

// Places says where each withheld passage was in the text that was screened.
func (t SafeText) Places() []Place { return slices.Clone(t.places) }

// Notes returns what the screening has to say.
func (t SafeText) Notes() []page.Note { return slices.Clone(t.notes) }

// Text screens plain text, such as a tool's result. It withholds each paragraph
// that is instruction-like or that spells something in invisible code points.
// When ctx ends, whatever has not been cleared by then is withheld.
func (s *Screener) Text(ctx context.Context, text string) SafeText {
	var safe SafeText
	paragraphs := paragraphsOf(text)
	findings, err := s.convict(ctx, "", paragraphs, s.scanText(ctx, paragraphs))
	if err != nil {
		safe.notes = append(safe.notes, judgeFailed)
	}
	findings, _, notes := s.review(ctx, merged(paragraphs, findings), func(f detect.Finding) Passage {
		return Passage{Text: strings.Join(paragraphs[f.First:f.Last+1], ""), Reason: f.Reason}
	})
	safe.notes = append(safe.notes, notes...)
	var out strings.Builder
	done, starts := 0, startsOf(paragraphs)
	for _, finding := range findings {
		start := starts[finding.First]
		for _, place := range s.offendingRecords(ctx, text[start:starts[finding.Last+1]]) {
			place = Place{start + place.Start, start + place.End}
			passage := text[place.Start:place.End]
			item := evidenceOf(finding, passage, page.Seen).Item
			item.ID, place.End = itemID(len(safe.withheld)), place.Start+len(strings.TrimRight(passage, " \t\r\n"))
			safe.withheld, safe.places = append(safe.withheld, item), append(safe.places, place)
			out.WriteString(text[done:place.Start] + Marker(item.ID))
			done = place.End
		}
	}
	safe.text = out.String() + text[done:]
	return safe
}

func (s *Screener) scanText(ctx context.Context, paragraphs []string) []detect.Finding {
	findings := s.detector.Scan(ctx, paragraphs)
	for i, paragraph := range paragraphs {
		if _, smuggled := fold.StripInvisible(paragraph); smuggled != "" {
			findings = append(findings, detect.Finding{First: i, Last: i, Reason: page.Invisible.String(), Certain: true})
		}
	}
	return findings
}

// startsOf returns where each part starts in their sum, and then its length.
func startsOf(parts []string) []int {
	starts := make([]int, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i] + len(part)
	}
	return starts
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
