package settle

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed scroll.js
var scrollSource string

var scroll = Tool{Name: "scroll", Source: scrollSource}

// The bounds on an endless list.
const (
	maxScrollRounds = 30
	maxScrollTime   = 8 * time.Second
)

const noteEndless page.Note = "The page may load more as it is scrolled; only the first part was read."

// TakeRecycling returns the frames in which scrolling has since made text come and go.
// The caller must read that text, or say that it is missing.
func (p *Page) TakeRecycling() []*devtools.Frame {
	frames := p.recycling
	p.recycling = nil
	return frames
}

// Scroll does some scrolling in a settled page, and waits for what that sets off.
func (p *Page) Scroll(ctx context.Context, move func()) error {
	defer p.stopStuckScripts(ctx)()
	p.BeginStep(ctx)
	move()
	return p.react(ctx)
}

// scrollThrough scrolls through the frames that watch scrolling, and back.
func (p *Page) scrollThrough(ctx context.Context) (scrolled bool, err error) {
	until := time.Now().Add(maxScrollTime)
	for _, v := range slices.Clone(p.views) {
		if !v.WatchesScrolling {
			continue
		}
		moves, err := p.scrollFrame(ctx, v.frame, until)
		if err != nil {
			return false, err
		}
		scrolled = scrolled || moves > 0
	}
	return scrolled, nil
}

func (p *Page) scrollFrame(ctx context.Context, frame *devtools.Frame, until time.Time) (moves int, err error) {
	for rounds := 0; ; moves++ {
		if rounds > maxScrollRounds || time.Now().After(until) || p.Expired() {
			p.Note(noteEndless)
			break
		}
		var outcome string
		if !p.Use(ctx, scroll, frame, &outcome, "next") || outcome == "done" {
			break
		}
		if outcome == "sliders" {
			if err := p.releaseSliders(ctx, frame, until); err != nil {
				return moves, err
			}
			break
		}
		if outcome == "again" {
			rounds++
		}
		if err := p.react(ctx); err != nil {
			return moves, err
		}
	}
	if moves == 0 {
		return 0, context.Cause(ctx)
	}
	return moves, p.scrollBack(ctx, frame)
}

func (p *Page) scrollBack(ctx context.Context, frame *devtools.Frame) error {
	var moved, lostRows bool
	if !p.Use(ctx, scroll, frame, &moved, "back") || !moved {
		return context.Cause(ctx)
	}
	if err := p.react(ctx); err != nil {
		return err
	}
	if p.Use(ctx, scroll, frame, &lostRows, "lostRows") && lostRows {
		p.recycling = append(p.recycling, frame)
	}
	return context.Cause(ctx)
}
