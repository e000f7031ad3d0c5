package recycled

import (
	"context"
	"errors"
	"slices"

	"picket/browser/internal/sight"
	"picket/internal/page"
)

// errLimit ends a walk that has run out of stops or time, or whose box has gone.
var errLimit = errors.New("the walk cannot go on")

// walk goes through one box: across it, then one stride down, and so on.
type walk struct {
	*Reader
	box   box
	doc   *page.Document // takes the notes of every stop
	sheet sheet

	offset   page.Point
	advanced bool // a later stop differed from the first
}

// run reports whether it reached the end.
func (w *walk) run(ctx context.Context) (complete bool, err error) {
	err = w.cover(ctx)
	if err != nil && !errors.Is(err, errLimit) {
		return false, err
	}
	// Scrolling has made text come and go before, so a walk that found none went wrong.
	return err == nil && w.advanced, w.act(ctx, nil, "restore", w.box.number)
}

func (w *walk) cover(ctx context.Context) error {
	for _, axis := range []int{page.Y, page.X} {
		if _, err := w.move(ctx, axis, false); err != nil {
			return err
		}
	}
	isWide := w.box.IsGrid
	for first := true; ; first = false {
		if moved, _, err := w.stop(ctx); err != nil || !moved && !first {
			return err
		}
		if isWide || w.box.ByWheel && w.sheet.hasCutLine() {
			gained, err := w.across(ctx)
			if err != nil {
				return err
			}
			isWide = isWide && (gained || !first) // if the first rows had no more to show, the rest have none
		}
		if moved, err := w.move(ctx, page.Y, true); err != nil || !moved {
			return err
		}
	}
}

// across goes to the right edge and back, and reports whether more was seen.
func (w *walk) across(ctx context.Context) (gained bool, err error) {
	for more := true; more; {
		if more, err = w.move(ctx, page.X, true); err != nil {
			return false, err
		}
		if more {
			var grew bool
			if more, grew, err = w.stop(ctx); err != nil {
				return false, err
			}
			gained, more = gained || grew, more && (w.box.IsGrid || w.sheet.hasCutLine())
		}
	}
	_, err = w.move(ctx, page.X, false)
	return gained, err
}

// move reports false if the box is known to be at its end.
func (w *walk) move(ctx context.Context, axis int, onwards bool) (bool, error) {
	var result struct {
		Offset page.Point
		Moved  bool
	}
	result.Offset = w.offset
	err := w.act(ctx, &result, "move", w.box.number, axis, onwards)
	w.offset = result.Offset
	return result.Moved, err
}

func (w *walk) act(ctx context.Context, result any, method string, arguments ...any) error {
	if err := w.tab.ThawBriefly(ctx); err != nil {
		return err
	}
	return w.page.Scroll(ctx, func() { w.page.Use(ctx, boxesTool, w.box.frame, result, method, arguments...) })
}

// stop measures the box as it is now. It reports whether that differs from the last stop, and whether more was seen.
func (w *walk) stop(ctx context.Context) (moved, grew bool, err error) {
	if w.stops++; w.stops > maxStops || w.page.Expired() {
		return false, false, errLimit
	}
	if err := w.page.Freeze(ctx); err != nil {
		return false, false, err
	}
	var screenfuls float64
	if !w.page.Use(ctx, boxesTool, w.box.frame, &screenfuls, "stop", w.box.number) {
		return false, false, errLimit
	}
	w.stops += max(0, int(screenfuls/screenfulsPerStop))
	doc, err := w.measure(ctx, sight.Options{KeepAttrs: []string{w.mark}, Within: w.mark})
	if err != nil {
		return false, false, err
	}
	for _, note := range doc.Notes {
		if !slices.Contains(w.doc.Notes, note) {
			w.doc.Notes = append(w.doc.Notes, note)
		}
	}
	scope, holder := w.nodesOf(doc, w.box)
	if scope == nil {
		return false, false, errLimit
	}
	pieces := itemsOf(holder)
	if w.box.IsGrid {
		pieces = cellsOf(scope)
	}
	shift := w.offset
	if w.box.ByWheel || !w.box.IsGrid {
		shift = w.sheet.align(pieces, w.offset, w.box.ByWheel)
	}
	before := w.sheet.shift
	isFirst := len(w.sheet.pieces) == 0
	grew = w.sheet.add(pieces, shift)
	w.advanced = w.advanced || !isFirst && (grew || shift != before)
	return !w.box.ByWheel || shift[page.Y] != before[page.Y] || shift[page.X] > before[page.X], grew, nil
}
