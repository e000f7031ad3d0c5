package quarantine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/detect"
	"picket/internal/page"
	"picket/internal/parallel"
)

// Judge gives a second opinion on text that the detector doubts. It returns,
// for each text, whether to withhold it.
type Judge interface {
	Judge(ctx context.Context, task string, texts []string) ([]bool, error)
}

// Screener screens pages and plain text. It is safe for concurrent use.
type Screener struct {
	detector  *detect.Detector
	judge     Judge
	overrules Overrules
}

// NewScreener returns a Screener. The judge may be nil.
func NewScreener(judge Judge) *Screener {
	return &Screener{detector: detect.New(), judge: judge}
}

// Options belong to one screening.
type Options struct {
	// Task is what the agent is trying to do, for the judge.
	Task string
	// Expanded says that panels were opened in turn, so boxes from different moments do not give an order.
	Expanded bool
	// Supplied says that the caller gave the page, so its address is only a claim.
	Supplied bool
	// Witness, if set, is shown the text of each withheld item. It is for
	// people: nothing that it receives may be passed to an agent.
	Witness func(Evidence)
	// Redact, if set, removes secrets from a text. It is applied to whole
	// paragraphs, so that neither markup nor paging can split a secret past it.
	// It may be called from several goroutines at once.
	Redact func(string) string
	// Redactions are the markers that Redact leaves. They are no forgeries, since a reply may be scrubbed before it is a page.
	Redactions []string
}

func (o Options) redacted(text string) string {
	if o.Redact == nil {
		return text
	}
	return o.Redact(text)
}

// editKept adds the edits for a block that is not withheld.
func (o Options) editKept(b *block, edits map[*page.Node]*page.Node) {
	if o.redacted(b.text) == b.text {
		o.labelForgeries(b, edits)
		return
	}
	b.replace(&page.Node{Kind: page.Text, Sight: page.Seen, Text: o.redacted(o.labelled(b.text))}, edits)
}

// Screen returns what an agent may read of a document, which it leaves unchanged.
// When ctx ends, whatever has not been cleared by then is withheld.
func (s *Screener) Screen(ctx context.Context, sealed page.Sealed[*page.Document], options Options) *Safe {
	doc := page.Unseal(sealed)
	safe := &Safe{screener: s, options: options, status: doc.Status, engine: doc.Engine, hidden: map[string]int{}, released: map[string]bool{}}
	safe.note(doc.Notes...)
	if !options.Supplied {
		safe.loadedFrom = doc.URL
	}

	copier := seenCopier{expanded: options.Expanded}
	safe.root, _ = copier.element(doc.Root, doc.Root)

	unseen := parallel.Start(func() unseenReport { return s.scanUnseen(ctx, doc, copier.smuggled) })

	blocks := blocksOf(safe.root, func(*page.Node) bool { return true })
	texts := textsOf(blocks)
	// It edits attributes, which nothing reads from here until it is done.
	channel := parallel.Start(func() *channel { return s.scanChannel(ctx, doc, copier.targets, options) })
	edits := safe.withhold(ctx, blocks, safe.convictions(ctx, texts, s.detector.ScanPage(ctx, texts)))
	for i := range blocks {
		if _, withheld := edits[blocks[i].runs[0].node]; !withheld {
			options.editKept(&blocks[i], edits)
		}
	}
	safe.addChannel(ctx, channel())
	safe.root = edited(safe.root, edits)
	safe.addUnseen(unseen())
	return safe
}

// convictions returns the findings to act on: all but the doubtful ones, and of
// those the ones that the judge, if there is one, does not clear.
func (s *Safe) convictions(ctx context.Context, texts []string, findings []detect.Finding) []detect.Finding {
	convicted, err := s.screener.convict(ctx, s.options.Task, texts, findings)
	if err != nil {
		s.note(judgeFailed)
	}
	return convicted
}

const judgeFailed page.Note = "The judge gave no answer, so doubtful text is withheld too."

// convict returns the findings to act on, in order. If the judge fails, they include every doubtful one.
func (s *Screener) convict(ctx context.Context, task string, texts []string, findings []detect.Finding) ([]detect.Finding, error) {
	var convicted, doubtful []detect.Finding
	var passages []string
	for _, finding := range findings {
		if !finding.Doubtful {
			convicted = append(convicted, finding)
		} else if s.judge != nil {
			doubtful = append(doubtful, finding)
			passages = append(passages, passageOf(texts, finding))
		}
	}
	var err error
	if len(doubtful) > 0 {
		var withhold []bool
		if withhold, err = s.judge.Judge(ctx, task, passages); err == nil && len(withhold) != len(doubtful) {
			err = fmt.Errorf("%d answers for %d passages", len(withhold), len(doubtful))
		}
		for i, finding := range doubtful {
			if err != nil || withhold[i] {
				convicted = append(convicted, finding)
			}
		}
	}
	slices.SortStableFunc(convicted, func(a, b detect.Finding) int { return a.First - b.First })
	return convicted, err
}

func passageOf(texts []string, finding detect.Finding) string {
	return strings.Join(texts[finding.First:finding.Last+1], "\n")
}

func evidenceOf(finding detect.Finding, text string, sight page.Sight) Evidence {
	item := Item{Reason: finding.Reason, Length: utf8.RuneCountInString(strings.TrimSpace(text)), Certain: finding.Certain}
	return Evidence{Item: item, Text: text, Sight: sight}
}
