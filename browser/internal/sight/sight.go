// Package sight decides which text on a frozen page a person can see.
//
// A script in each frame's isolated world reports styles and boxes. From those
// facts the proof settles nearly all text, both ways. What it cannot settle goes
// to the pixel check, word by word, and what that has no time for is withheld.
package sight

import (
	"context"
	"fmt"
	"time"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Options shape one measurement.
type Options struct {
	KeepAttrs  []string // attributes to keep besides page.KeptAttrs
	Screenshot bool     // fills Document.Screenshot, and gives each run of text its own Box
	// Within, if set, is a kept attribute. Outside the elements that have it, text that only pixels could prove is withheld.
	Within string

	Alphabets *Alphabets // may be nil

	// Live, if set, is called last, while the nodes are still tied to the page. It takes any screenshot itself.
	Live func(context.Context, *Live) error
}

const (
	// pixelBudget is the most time that one pixel check may take.
	pixelBudget = 15 * time.Second
	// deadlineShare is how much of the time left to the caller it may take.
	deadlineShare = 0.6
)

// measurement is one measurement of a tab. Its boxes are in the top window's
// coordinates, at the scroll offsets that the page was found at.
type measurement struct {
	tab       *devtools.Tab
	options   Options
	budget    time.Duration // for the pixel check
	frames    []*frame      // parents first
	runs      []*node       // text that style alone does not hide
	pictures  []*node       // elements that may show an animated image
	illegible []*node       // text that cannot be read, but could cover other text
	lined     []*node       // text whose underlines or strikes could cover other text
	marks     []*node       // generated punctuation, which is judged with the word beside it
	occluders []occluder    // the largest first
	nodes     int

	scrollDriven bool // something is styled by the scroll offset
	distant      bool // some text lay beyond screens of emptiness
	unmarked     bool // there were more than mostFigures
	unreadFrames int
	screenshots  int
}

// Measure reads a settled, frozen tab, and leaves it as it found it, except that
// short animations are finished. The caller fills in the URL and the status.
func Measure(ctx context.Context, tab *devtools.Tab, options Options) (*page.Document, error) {
	s := &measurement{tab: tab, options: options, budget: pixelBudget}
	return s.measure(ctx)
}

func (s *measurement) measure(ctx context.Context) (*page.Document, error) {
	defer func() {
		for _, f := range s.frames {
			f.script.release()
		}
	}()
	steps := []func(context.Context) error{s.collect, s.paintStrayLines, s.prove, s.checkFonts, s.checkPixels, s.withholdDistant, s.judgeMarks, s.markFigures}
	if s.options.Screenshot {
		steps = append(steps, s.locateHidden)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("measuring the page: %w", err)
		}
	}
	doc := s.document()
	if s.options.Live != nil {
		return doc, s.options.Live(ctx, &Live{doc, s})
	}
	if !s.options.Screenshot {
		return doc, nil
	}
	var err error
	doc.Screenshot, err = s.screenshotPage(ctx)
	return doc, err
}

func (s *measurement) top() *frame { return s.frames[0] }

// pixelDeadline is when the pixel check must give up.
func (s *measurement) pixelDeadline(ctx context.Context) time.Time {
	budget := s.budget
	if deadline, ok := ctx.Deadline(); ok {
		budget = min(budget, time.Duration(deadlineShare*float64(time.Until(deadline))))
	}
	return time.Now().Add(budget)
}
