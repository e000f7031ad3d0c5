package quarantine

import (
	"context"
	"slices"

	"picket/internal/detect"
	"picket/internal/fold"
	"picket/internal/page"
)

// Overrules are a person's decisions against the detector. They are never asked about unseen text.
type Overrules interface {
	// Review returns, for each passage that is about to be withheld, whether it passes after all.
	Review(ctx context.Context, passages []Passage) ([]bool, error)
}

// Passage is seen text that is about to be withheld.
type Passage struct {
	Text, Reason string
	// Address is that of the page, if Picket loaded it.
	Address string
	// Framed says that some of the text is in a frame, which may be another site's.
	Framed bool
}

// WithOverrules returns a Screener that lets through what a person has released.
func (s *Screener) WithOverrules(overrules Overrules) *Screener {
	changed := *s
	changed.overrules = overrules
	return &changed
}

const overrulesFailed page.Note = "What a person has released could not be read, so it is withheld too."

// standing returns the findings that no person has overruled. Narrowing may find part of a released passage again.
func (s *Safe) standing(ctx context.Context, blocks []block, findings []detect.Finding) []detect.Finding {
	texts := textsOf(blocks)
	findings = slices.DeleteFunc(findings, func(f detect.Finding) bool {
		return !slices.ContainsFunc(texts[f.First:f.Last+1], func(text string) bool { return !s.released[text] })
	})
	standing, overruled, notes := s.screener.review(ctx, findings, func(f detect.Finding) Passage {
		framed := slices.ContainsFunc(blocks[f.First:f.Last+1], func(b block) bool { return b.framed })
		return Passage{Text: s.options.redacted(passageOf(texts, f)), Reason: f.Reason, Address: s.loadedFrom, Framed: framed}
	})
	s.note(notes...)
	for _, f := range overruled {
		for _, text := range texts[f.First : f.Last+1] {
			s.released[text] = true
		}
	}
	return standing
}

// review divides findings by whether a person has overruled them. After an error they all stand.
func (s *Screener) review(ctx context.Context, findings []detect.Finding, passage func(detect.Finding) Passage) (standing, overruled []detect.Finding, notes []page.Note) {
	if s.overrules == nil || len(findings) == 0 {
		return findings, nil, nil
	}
	var passages []Passage
	asked := map[int]int{} // from a finding's place to its passage's
	for i, finding := range findings {
		p := passage(finding)
		if _, smuggled := fold.StripInvisible(p.Text); smuggled == "" {
			asked[i], passages = len(passages), append(passages, p)
		}
	}
	released, err := s.overrules.Review(ctx, passages)
	if err != nil || len(released) != len(passages) {
		return findings, nil, []page.Note{overrulesFailed}
	}
	for i, finding := range findings {
		if at, found := asked[i]; found && released[at] {
			overruled = append(overruled, finding)
		} else {
			standing = append(standing, finding)
		}
	}
	return standing, overruled, nil
}
