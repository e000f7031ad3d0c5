package settle

import (
	"context"
	_ "embed"
	"time"

	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed sliders.js
var slidersSource string

var sliders = Tool{Name: "sliders", Source: slidersSource}

const noteCutOff page.Note = "The page scrolls some of its text by script, and a part of that was cut off."

// releaseSliders makes the boxes that a frame scrolls by script readable, or notes that it could not.
func (p *Page) releaseSliders(ctx context.Context, frame *devtools.Frame, until time.Time) error {
	p.Use(ctx, sliders, frame, nil, "plan")
	for time.Now().Before(until) && !p.Expired() {
		var more bool
		if !p.Use(ctx, sliders, frame, &more, "next") || !more {
			break
		}
		if err := p.react(ctx); err != nil {
			return err
		}
	}
	var cutOff bool
	if p.Use(ctx, sliders, frame, &cutOff, "finish") && cutOff {
		p.Note(noteCutOff)
	}
	return context.Cause(ctx)
}
