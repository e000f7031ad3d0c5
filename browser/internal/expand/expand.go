// Package expand opens a page's tabs and accordions as a person would, and joins
// what each shows into one document.
//
// The page only suggests what to click. What a click brought out is found by
// comparing two measurements, so a panel's text is judged like any other.
package expand

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/settle"
	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed controls.js
var controlsSource string

var controls = settle.Tool{Name: "controls", Source: controlsSource}

const (
	maxRounds     = 200
	maxMoreClicks = 10 // on one "load more"
)

const noteUnfinished page.Note = "There was more to open than expand had time for."

// Measure freezes the tab and measures it, keeping some more attributes.
type Measure func(ctx context.Context, keepAttrs ...string) (*page.Document, error)

// control is something that may open a panel.
type control struct {
	Stamp   string
	Summary bool // of a details element
	Tab     bool // one of a row, whose panels take each other's place
	Current bool // a tab that is already selected
	More    bool // may bring more each time
	Icon    bool // has no text

	frame *devtools.Frame
}

// history is what has been tried with a control.
type history struct {
	appeared int // the round in which it was first offered
	clicks   int
	done     bool
}

type expansion struct {
	tab     *devtools.Tab
	page    *settle.Page
	measure Measure

	joined  *tree
	offered []control
	tried   map[string]*history
}

// Run measures a settled tab with everything opened. The caller has made the
// tab read-only.
func Run(ctx context.Context, tab *devtools.Tab, settled *settle.Page, measure Measure) (*page.Document, error) {
	// With no history, a click cannot go back.
	if err := tab.Session().Do(ctx, proto.PageResetNavigationHistory{}, nil); err != nil {
		return nil, err
	}
	e := &expansion{tab: tab, page: settled, measure: measure, tried: map[string]*history{}}
	// A page's style sheet cannot select on a name that it does not know.
	attribute := "data-" + strings.ToLower(rand.Text()[:8])
	doc, err := e.look(ctx, attribute, 0)
	if err != nil {
		return nil, err
	}
	e.joined = newTree(doc.Root, attribute)
	err = e.openAll(ctx, doc)
	if errors.Is(err, context.DeadlineExceeded) {
		settled.Note(noteUnfinished)
	} else if err != nil {
		return nil, err
	}
	e.joined.removeStamps()
	return doc, nil
}

func (e *expansion) openAll(ctx context.Context, doc *page.Document) error {
	before := e.joined.stateOf(doc.Root)
	for round := 1; ; round++ {
		chosen := e.choose(before)
		if len(chosen) == 0 {
			return nil
		}
		if round > maxRounds || e.page.Expired() {
			return context.DeadlineExceeded
		}
		if err := e.click(ctx, chosen); err != nil {
			return err
		}
		opened, err := e.look(ctx, e.joined.attribute, round)
		if err != nil {
			return err
		}
		after := e.joined.stateOf(opened.Root)
		for _, c := range chosen {
			e.record(c, e.joined.join(c, before, after), before.losesTextIn(after))
		}
		for _, note := range opened.Notes {
			if !slices.Contains(doc.Notes, note) {
				doc.Notes = append(doc.Notes, note)
			}
		}
		before = after
	}
}

// look lists the controls of every frame, and measures the tab.
func (e *expansion) look(ctx context.Context, attribute string, round int) (*page.Document, error) {
	e.offered = nil
	for _, frame := range e.tab.Frames() {
		var found []control
		e.page.Use(ctx, controls, frame, &found, "survey", attribute)
		for _, c := range found {
			c.frame = frame
			e.offered = append(e.offered, c)
			if e.tried[c.Stamp] == nil {
				e.tried[c.Stamp] = &history{appeared: round}
				if c.Current {
					e.tried[c.Stamp].clicks = 1 // it shows nothing new until another has had its turn
				}
			}
		}
	}
	return e.measure(ctx, attribute)
}

// choose picks the next control: those in the newest panel first, and second
// tries last. Details do not disturb each other, so they are opened together.
func (e *expansion) choose(now *state) []control {
	open := slices.DeleteFunc(slices.Clone(e.offered), func(c control) bool {
		return e.tried[c.Stamp].done || !now.showsLabel(c)
	})
	if len(open) == 0 {
		return nil
	}
	next := slices.MinFunc(open, func(a, b control) int {
		first, second := e.tried[a.Stamp], e.tried[b.Stamp]
		return cmp.Or(second.appeared-first.appeared, first.clicks-second.clicks)
	})
	if !next.Summary {
		return []control{next}
	}
	return slices.DeleteFunc(open, func(c control) bool { return !c.Summary || c.frame.ID != next.frame.ID })
}

func (e *expansion) click(ctx context.Context, chosen []control) error {
	if err := e.tab.Thaw(ctx); err != nil {
		return err
	}
	stamps := make([]string, len(chosen))
	for i, c := range chosen {
		stamps[i] = c.Stamp
	}
	return e.page.Act(ctx, func() {
		e.page.Use(ctx, controls, chosen[0].frame, nil, "click", stamps)
	})
}

// record decides whether a control gets another click. A tab that showed nothing
// may have been the current one, and a control that took text away was open.
func (e *expansion) record(c control, opened, closed bool) {
	h := e.tried[c.Stamp]
	h.clicks++
	switch {
	case c.Summary:
		h.done = true
	case opened && c.More:
		if h.done = h.clicks >= maxMoreClicks; h.done {
			e.page.Note(noteUnfinished)
		}
	default:
		h.done = opened || h.clicks > 1 || !c.Tab && !closed
	}
}
