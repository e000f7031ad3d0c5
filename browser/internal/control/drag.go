package control

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Drag drags one target onto another. The tab's Input.dragIntercepted events must be sent to intercepted.
func (in *Devices) Drag(ctx context.Context, from, to *Target, intercepted <-chan devtools.Event) error {
	goal, err := in.aim(ctx, to, false)
	if err != nil {
		return fmt.Errorf("to: %w", err)
	}
	scrolled := in.Scrolled
	defer func() { in.Scrolled = in.Scrolled || scrolled }()
	in.Scrolled = false
	return in.drag(ctx, from, intercepted, func(start page.Point) (page.Point, error) {
		// Unless the page has moved, the first point is the better: what is dragged may by now lie over it.
		if in.Scrolled {
			if goal, err = in.aim(ctx, to, false); err != nil {
				return goal, errors.New("the place to drag to cannot be reached while dragging")
			}
		}
		// A sortable list makes way only once the pointer is past an item's middle.
		way := goal.Minus(start)
		beyond := 2 / max(math.Hypot(way[page.X], way[page.Y]), 1)
		return goal.Plus(way.Times(page.Point{beyond, beyond})), nil
	})
}

// DragBy drags a target so many pixels right and down.
func (in *Devices) DragBy(ctx context.Context, from *Target, distance page.Point, intercepted <-chan devtools.Event) error {
	return in.drag(ctx, from, intercepted, func(start page.Point) (page.Point, error) { return start.Plus(distance), nil })
}

func (in *Devices) drag(ctx context.Context, from *Target, intercepted <-chan devtools.Event, findGoal func(start page.Point) (page.Point, error)) error {
	start, err := in.aim(ctx, from, true)
	if err != nil {
		return err
	}
	in.Ready()
	session, end := in.Tab.Session(), start.Plus(page.Point{0, 6}) // libraries wait for some distance
	defer session.Start(proto.InputSetInterceptDrags{Enabled: false})
	calls := []*devtools.Call{session.Start(proto.InputSetInterceptDrags{Enabled: true}), in.mouse(moved, start, false, 0), in.mouse(pressed, start, true, 1)}
	if err := devtools.WaitAll(ctx, append(calls, in.mouse(moved, end, true, 0))...); err != nil {
		return err
	}
	defer func() { _ = in.mouse(released, end, false, 1).Wait(ctx, nil) }()
	var native bool
	if err := errors.Join(from.document.call(ctx, &native, "drags"), in.checkPress(ctx)); err != nil {
		return err
	}
	goal, err := findGoal(start)
	if err != nil {
		return err
	}
	if native {
		return in.drop(ctx, goal, intercepted)
	}
	for _, share := range []float64{0.2, 0.4, 0.6, 0.8, 0.95, 1} {
		end = start.Plus(goal.Minus(start).Times(page.Point{share, share}))
		if err := in.mouse(moved, end, true, 0).Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// drop ends a drag that the browser has taken over from the mouse.
func (in *Devices) drop(ctx context.Context, at page.Point, intercepted <-chan devtools.Event) error {
	var drag proto.InputDragIntercepted
	select {
	case event := <-intercepted:
		event.Decode(&drag)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	for _, kind := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "dragOver", "drop"} {
		if err := in.Tab.Session().Do(ctx, proto.InputDispatchDragEvent{Type: kind, X: at[page.X], Y: at[page.Y], Data: drag.Data}, nil); err != nil {
			return err
		}
	}
	return nil
}
