package settle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// presence says how far the element of wait_for has come.
type presence int

const (
	absent presence = iota
	hidden
	shown
)

// view is what status.js says of one frame.
type view struct {
	Ran     bool    // timers were run
	Skipped float64 // by so many ms

	Characters, Elements    int
	Sparse, Blank, Scripted bool
	Busy, Placeholder       bool
	Awaited                 presence
	WatchesScrolling        bool
	HasTimers               bool
	AwaitsWorker            bool
	NeedsPainting           bool
	TakesFocus              bool
	MentionsConsent         bool

	frame *devtools.Frame
}

// stepFrames steps every frame at once. A negative horizon runs no timer.
func (p *Page) stepFrames(ctx context.Context, horizon time.Duration, awaited string) error {
	milliseconds := horizon.Milliseconds()
	if horizon < 0 {
		milliseconds = -time.Hour.Milliseconds() // not even one that is overdue
	}
	frames := p.tab.Frames()
	views := make([]view, len(frames))
	unhandled := p.traffic.takeUnhandled()
	if unhandled {
		if _, err := p.tab.Show(ctx); err != nil {
			return err
		}
	}
	var group sync.WaitGroup
	for i, frame := range frames {
		views[i].frame = frame
		group.Go(func() { p.Use(ctx, status, frame, &views[i], "step", milliseconds, awaited, unhandled) })
	}
	group.Wait()
	p.views = views
	elements := 0
	for _, v := range views {
		elements += v.Elements
	}
	if elements > page.MaxNodes {
		return page.ErrTooManyNodes
	}
	return context.Cause(ctx)
}

// needsPainting reports whether anything on the page waits for it to be painted.
func (p *Page) needsPainting() bool {
	return len(p.views) > 1 || len(p.views) == 1 && p.views[0].NeedsPainting
}

// focus gives the tab the focus if the page has a use for it, and reports
// whether that is new. A tab with the focus is painted, so it is not given sooner.
func (p *Page) focus(ctx context.Context) (bool, error) {
	if p.focused || !slices.ContainsFunc(p.views, func(v view) bool { return v.TakesFocus }) {
		return false, nil
	}
	p.focused = true
	return true, p.tab.Session().Do(ctx, proto.EmulationSetFocusEmulationEnabled{Enabled: true}, nil)
}

func (p *Page) characters() int {
	total := 0
	for _, v := range p.views {
		total += v.Characters
	}
	return total
}

func (p *Page) presence() presence {
	furthest := absent
	for _, v := range p.views {
		furthest = max(furthest, v.Awaited)
	}
	return furthest
}

// CheckSelector refuses a wait_for that the browser cannot parse, before the load.
func CheckSelector(ctx context.Context, tab *devtools.Tab, selector string) error {
	err := tab.Main().Eval(ctx, fmt.Sprintf("void document.querySelector(%s)", devtools.Quote(selector)), nil)
	if errors.Is(err, devtools.ErrScript) {
		return ErrBadSelector
	}
	return err
}
