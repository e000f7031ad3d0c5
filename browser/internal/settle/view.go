package settle

import (
	"context"
	_ "embed"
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

//go:embed status.js
var statusSource string

var status = Tool{Name: "status", Source: statusSource}

// stepRequest is the StepRequest of status.js.
type stepRequest struct {
	Horizon   int64  `json:"horizon"`
	Awaited   string `json:"awaited"`
	Unhandled bool   `json:"unhandled"`
	Connected bool   `json:"connected"`
	Workers   bool   `json:"workers"`
	Painted   bool   `json:"painted"`
}

// due is in how many ms a timer is due, or zero if there is none.
type due int64

func (d due) duration() time.Duration { return time.Duration(d) * time.Millisecond }

func (d due) within(span time.Duration) bool { return d > 0 && d.duration() <= span }

// view is what status.js says of one frame.
type view struct {
	Ran      bool  // timers were run
	Animated bool  // animations were finished
	Skipped  int64 // how many ms its clock is ahead

	NextTimer        due
	NextSlowTimer    due // one that is no step of an animation
	NextWritingTimer due // a slow one whose code changes text

	Characters, Elements    int
	Sparse, Blank, Scripted bool
	Busy, Placeholder       bool
	Awaited                 presence
	WatchesScrolling        bool
	NeedsWorkers            bool
	AwaitsWorker            bool
	HearsWorker             bool // it listens to one
	MissesAnswer            bool // from one that it listens to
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
	unhandled, state := p.traffic.takeUnhandled(), p.traffic.snapshot()
	request := stepRequest{
		Horizon: milliseconds, Awaited: awaited, Unhandled: unhandled,
		Connected: state.sockets > 0, Workers: state.workersCount, Painted: !p.tab.Hidden(),
	}
	var group sync.WaitGroup
	for i, frame := range frames {
		views[i].frame = frame
		group.Go(func() { p.Use(ctx, status, frame, &views[i], "step", request) })
	}
	group.Wait()
	p.views = views
	elements, skipped := 0, int64(0)
	for _, v := range views {
		elements, skipped = elements+v.Elements, max(skipped, v.Skipped)
		if v.NeedsWorkers {
			p.awaitWorkers()
		}
	}
	p.clock.skipTo(ctx, time.Duration(skipped)*time.Millisecond)
	if elements > page.MaxNodes {
		return page.ErrTooManyNodes
	}
	return context.Cause(ctx)
}

// needsPainting reports whether anything on the page waits for it to be painted.
func (p *Page) needsPainting() bool {
	return len(p.views) > 1 || len(p.views) == 1 && p.views[0].NeedsPainting
}

// paint has the tab painted, and reports whether that is new. A frame in another
// process goes by its size on the screen, so a page with frames is painted at full size.
func (p *Page) paint(ctx context.Context) (bool, error) {
	if len(p.views) > 1 {
		return p.tab.Show(ctx)
	}
	return p.tab.Unhide(ctx)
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
