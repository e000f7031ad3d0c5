package control

import (
	"context"

	"picket/internal/page"
)

// SubmitLabel returns what the button says that Enter in the target would press, or "".
func (t *Target) SubmitLabel(ctx context.Context) string {
	var reply struct {
		answer
		Label string
	}
	_ = t.ask(ctx, &reply, &reply.answer, "submitLabel") // The step itself meets any failure.
	return reply.Label
}

// Show scrolls a target into the window if it is outside, and returns its middle in its document.
func (t *Target) Show(ctx context.Context) (page.Point, error) {
	var at spot
	err := t.ask(ctx, &at, &at.answer, "show")
	return page.Point{at.X, at.Y}, err
}
