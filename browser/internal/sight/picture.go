package sight

import (
	"context"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// Window returns the part of the document that is in the window, and the whole of it.
func (l *Live) Window() (window, whole page.Rect) {
	root := l.s.top().root
	size := page.Point{max(root.total[x], page.WindowWidth), max(root.total[y], page.WindowHeight)}
	return page.RectAt(root.offset[x], root.offset[y], page.WindowWidth, page.WindowHeight), page.Rect{Max: size}.Moved(root.least)
}

// Picture returns a PNG of a part of the document, with the ink taken out of
// unseen text. It also returns the places where that could not be done, which
// must be painted over. The measurement must have been made with Screenshot.
func (l *Live) Picture(ctx context.Context, area page.Rect) (png []byte, inked []page.Rect, err error) {
	for _, f := range l.s.frames {
		left, err := f.eraseUnseen(ctx)
		if err != nil {
			return nil, nil, err
		}
		inked = append(inked, left...)
	}
	inked = append(inked, l.s.unreadFrameBoxes()...)
	window, whole := l.Window()
	for i := range inked {
		inked[i] = inked[i].Moved(window.Min)
	}
	corner := area.Min.Minus(whole.Min)
	request := proto.PageCaptureScreenshot{
		Clip:                  &proto.PageViewport{X: corner[x], Y: corner[y], Width: area.Width(), Height: area.Height(), Scale: 1},
		CaptureBeyondViewport: !window.Holds(area),
	}
	var shot struct{ Data []byte }
	// Another process's frame draws in its own time, so the first picture may still have its ink.
	if slices.ContainsFunc(l.s.frames, func(f *frame) bool { return f.script.Session != l.s.tab.Session() }) {
		for range 2 {
			_ = l.s.tab.Session().Do(ctx, request, nil) // the last one reports any failure
		}
	}
	err = l.s.tab.Session().Do(ctx, request, &shot)
	return shot.Data, inked, err
}

// unreadFrameBoxes returns the boxes of frames whose text nothing is known of.
func (s *measurement) unreadFrameBoxes() (boxes []box) {
	if s.unreadFrames == 0 {
		return nil
	}
	for _, f := range s.frames {
		for _, n := range f.nodes {
			if !n.isRun() && n.placement != nil && n.want() == wantFrame && !slices.ContainsFunc(s.frames, func(inner *frame) bool { return inner.host == n }) {
				boxes = append(boxes, n.box)
			}
		}
	}
	return boxes
}

// eraseUnseen takes the ink out of the elements that have only unseen text. It
// returns the boxes of unseen words that share an element with seen ones, or that the page keeps inked.
func (f *frame) eraseUnseen(ctx context.Context) (inked []box, err error) {
	var changes []inkChange
	erased := map[int][]box{} // by the index of the change
	var visit func(n *node, inherits bool)
	visit = func(n *node, inherits bool) {
		seen, unseen, boxes := n.ownInk()
		switch {
		case unseen && !seen:
			erased[len(changes)], inherits = boxes, true
			changes = append(changes, inkChange{n.number, n.style.pseudo, "erase"})
			if source := n.textBackground(); source != nil {
				changes = append(changes, inkChange{source.number, source.style.pseudo, "erase-background"})
			}
		case seen && inherits:
			changes, inherits = append(changes, inkChange{n.number, n.style.pseudo, "keep"}), false
			fallthrough
		default:
			inked = append(inked, boxes...)
		}
		for _, child := range n.children {
			if !child.isRun() && child.frame == f && child.css != nil && child.css.unrendered == page.Undecided {
				visit(child, inherits)
			}
		}
	}
	if visit(f.root, false); len(changes) == 0 {
		return inked, nil
	}
	const stillInked = `function (changes) {
		this.ink(changes);
		return changes.map(({ node, pseudo }) => {
			const element = this.walked()[node];
			const style = getComputedStyle(element, pseudo);
			const inks = element instanceof SVGElement ? [style.fill, style.stroke] : [style.webkitTextFillColor, style.webkitTextStrokeColor, style.textShadow];
			return inks.some((ink) => ink !== "none" && ink !== "rgba(0, 0, 0, 0)");
		});
	}`
	var resists []bool
	err = f.script.Run(ctx, devtools.Raw{Method: "Runtime.callFunctionOn", Params: map[string]any{
		"objectId": f.script.collector, "functionDeclaration": stillInked, "arguments": []map[string]any{{"value": changes}}, "returnByValue": true,
	}}, &resists)
	for i, boxes := range erased {
		if i >= len(resists) || resists[i] {
			inked = append(inked, boxes...)
		}
	}
	return inked, err
}

// ownInk says whether an element's own runs have seen and unseen text, and where the unseen may show.
func (n *node) ownInk() (seen, unseen bool, boxes []box) {
	note := func(run *node, sight page.Sight, where ...box) {
		// What an edge cuts off is not drawn, and its box lies over something else.
		isCut := sight == page.Clipped || sight == page.OffScreen && !run.distant
		seen, unseen = seen || sight == page.Seen, unseen || sight != page.Seen
		if sight != page.Seen && !isCut {
			boxes = append(boxes, where...)
		}
	}
	for _, run := range n.children {
		if !run.isRun() || strings.TrimSpace(run.text) == "" || run.css.invisible || run.css.faded == 0 {
			continue
		}
		if len(run.words) == 0 {
			note(run, run.sight, run.box)
		}
		for _, w := range run.words {
			note(run, w.sight, w.boxes...)
		}
	}
	return seen, unseen, boxes
}
