package sight

import (
	"context"
	"slices"
	"strings"

	"picket/internal/page"
)

const detailsContent = "::details-content"

// What to measure of an element; see measureElements in js/boxes.js.
const (
	wantBox = iota
	wantContents
	wantScrolling
	wantFrame
)

// placement is where an element with a box of its own lies. Plain inlines and
// runs of text share their parent's.
type placement struct {
	owner *node

	// textBlock says that the element holds only plain inlines, so that all of its text
	// lies in contents and need not be measured. Most of a page is settled so.
	textBlock bool
	contents  box
	scrolling

	frameOrigin, frameScale point // of the document that it shows

	around    *space // holds its own box
	space     *space // holds its contents
	absolutes *space
	fixtures  *space
	layer     *layer
	turn      int   // see layer.turn
	reorders  bool  // the order property may rearrange what is in it
	captioned bool  // its box takes in a caption or a legend, which its background does not
	atom      *node // the nearest ancestor that is painted all at once, with what is in it
	sticky    *node // the nearest sticky ancestor that scrolls with it
	stuckBy   point // how far from its own place scrolling has carried a sticky element
	risky     bool  // it may cover its own text
}

// layOut gives every node of a frame its computed style, and then measures and places it.
func (s *measurement) layOut(ctx context.Context, f *frame) error {
	f.root.css = f.startingStyle()
	f.root.placement = &placement{owner: f.root}
	var boxed []*node
	s.resolve(f.root, &boxed)
	if f.root.css.unrendered != page.Undecided {
		return nil
	}
	if err := f.measureElements(ctx, boxed); err != nil {
		return err
	}
	if err := f.measurePictures(ctx, boxed); err != nil {
		return err
	}
	if err := f.measureGenerated(ctx, boxed); err != nil {
		return err
	}
	f.arrangeRoot()
	numberTurns(boxed)
	markCaptioned(boxed)
	for _, n := range boxed {
		n.arrange()
		n.addPainters()
		s.noteOccluder(n)
		if n.mayMove() {
			s.pictures = append(s.pictures, n)
		}
		s.scrollDriven = s.scrollDriven || n.css.scrollDriven
	}
	return f.measureStuck(ctx, boxed)
}

// startingStyle is what a frame's root element inherits: only the effects on its host.
func (f *frame) startingStyle() *computedStyle {
	l := initialStyle()
	l.display, l.position, l.opacity = "block", "static", 1
	if f.host == nil {
		return l
	}
	host := f.host.css
	if host.unrendered != page.Undecided || host.invisible || host.skipsContents || f.host.box.Empty() {
		l.unrendered = max(host.unrendered, page.NotRendered)
		return l
	}
	f.origin, f.scale = f.host.frameOrigin, f.host.frameScale
	l.faded, l.scrollDriven, l.warped = host.faded, host.scrollDriven, host.warped
	l.transform = matrix{f.scale[x], 0, 0, f.scale[y]}
	// Two documents of different colour schemes have an opaque canvas between them.
	l.doubtful = host.doubtful || host.transformed && !host.transform.upright() || f.canvas != page.White || f.host.frame.canvas != page.White
	return l
}

// resolve works out computed styles below an element, adds pseudo-elements, and lists the
// elements that have a box of their own. It reports whether all were plain inlines.
func (s *measurement) resolve(n *node, boxed *[]*node) (plainInline bool) {
	n.addParts()
	plainInline = true
	for _, child := range n.children {
		child.placement = n.placement
		if child.isRun() {
			s.resolveRun(child)
			continue
		}
		child.css = n.css.derive(child.style)
		if child.css.unrendered != page.Undecided {
			s.resolve(child, boxed)
			continue
		}
		if !child.staysInLine() {
			child.placement = &placement{owner: child}
			*boxed = append(*boxed, child)
			child.textBlock = s.resolve(child, boxed) && child.canBeTextBlock() && !s.options.Screenshot
			plainInline = false
		} else if !s.resolve(child, boxed) {
			plainInline = false
		}
	}
	return plainInline
}

func (s *measurement) resolveRun(run *node) {
	run.css = run.parent.css
	run.sight = run.css.sightByStyle()
	if run.linesStray() {
		s.lined = append(s.lined, run)
	}
	switch {
	case run.css.skipsContents && run.css.unrendered == page.Undecided:
		run.sight = page.NotRendered
	case strings.TrimSpace(run.text) == "" && run.pseudo() == "":
		if run.css.unrendered == page.Undecided && run.css.fontSize > 0 {
			run.sight = page.Seen
		}
	case run.sight == page.Undecided:
		s.runs = append(s.runs, run)
	case (run.sight == page.TooSmall || run.sight == page.Obscured) && run.css.em() > 0:
		s.illegible = append(s.illegible, run)
	}
}

func (n *node) staysInLine() bool {
	if tag := n.style.tag; tag == "br" || tag == "wbr" {
		return n.css.plainInline && len(n.children) == 0 && len(n.style.parts) == 0
	}
	if n.style.pseudo != "" {
		_, exact := parseContent(n.css.content)
		return n.css.plainInline && exact && n.style.pseudo != "::marker"
	}
	return n.css.plainInline && n.css.fontSize <= 2*n.owner.css.fontSize
}

// addParts adds an element's pseudo-elements to its children.
func (n *node) addParts() {
	if n.css.unrendered != page.Undecided {
		return
	}
	for _, part := range n.style.parts {
		if part.pseudo == detailsContent {
			n.wrapDetails(part)
		}
	}
	for _, part := range n.style.parts {
		if part.pseudo == detailsContent {
			continue
		}
		pseudo := n.generate(part)
		switch {
		case pseudo == nil:
		case part.pseudo == "::after":
			n.children = append(n.children, pseudo)
		default:
			n.children = slices.Insert(n.children, 0, pseudo)
		}
	}
}

// wrapDetails moves all but the first summary into the box that opens and closes.
func (n *node) wrapDetails(part *style) {
	contents := &node{frame: n.frame, parent: n, number: n.number, style: part, children: n.children}
	n.children = []*node{contents}
	if i := slices.IndexFunc(contents.children, func(c *node) bool { return !c.isRun() && c.style.tag == "summary" }); i >= 0 {
		n.children = []*node{contents.children[i], contents}
		contents.children = slices.Delete(contents.children, i, i+1)
	}
	for _, child := range contents.children {
		child.parent = contents
	}
}

// mayMove reports whether an element may show a picture that changes although the page is frozen.
func (n *node) mayMove() bool {
	switch n.style.tag {
	case "img", "image", "canvas", "object", "embed":
		return true
	}
	return strings.Contains(n.css.image, "url(") || strings.Contains(n.css.content, "url(")
}

func (n *node) want() int {
	switch tag := n.style.tag; {
	case tag == "iframe" || tag == "frame" || tag == "object" || tag == "embed":
		return wantFrame
	case n.clips():
		return wantScrolling
	case n.textBlock:
		return wantContents
	}
	return wantBox
}

// measureElements measures the window too.
func (f *frame) measureElements(ctx context.Context, boxed []*node) error {
	requests := make([]int, len(boxed))
	for i, n := range boxed {
		requests[i] = 4*n.number + n.want()
	}
	window, elements := f.script.start("window"), f.script.start("elements", requests)
	measured, err := numbersOf(ctx, window)
	if err != nil {
		return err
	}
	f.root.box, f.root.scrolling = f.place(measured.box()), readScrolling(measured)
	if measured, err = numbersOf(ctx, elements); err != nil {
		return err
	}
	for i, n := range boxed {
		n.box = f.place(measured.box())
		scale := n.css.transform.scale()
		start := n.paddingBox().Min
		switch requests[i] % 4 {
		case wantContents:
			n.contents = box{Min: start, Max: start.Plus(measured.point().Times(scale))}
		case wantScrolling:
			n.scrolling = readScrolling(measured)
			start = start.Minus(n.offset.Times(scale))
			n.contents = box{Min: start, Max: start.Plus(n.total.Times(scale))}
		case wantFrame:
			n.frameOrigin, n.frameScale = readFramePlace(measured, n.box)
		}
		if n.style.pseudo == "::backdrop" {
			n.box = f.root.box
		}
		n.textBlock = n.textBlock && !n.box.Empty() && !exceedsLargestPiece(n.contents)
	}
	return nil
}

// readFramePlace works out where a document lies in an element that has the given box.
func readFramePlace(measured *numbers, outer box) (origin, scale point) {
	size, start := measured.point(), measured.point()
	scale = point{1, 1}
	for axis := range scale {
		if drawn := outer.Size()[axis]; size[axis] > 0 && (drawn < size[axis]-slack || drawn > size[axis]+slack) {
			scale[axis] = drawn / size[axis]
		}
	}
	return outer.Min.Plus(start.Times(scale)), scale
}

func (n *node) paddingBox() box {
	if n.css.border == (sides{}) {
		return n.box
	}
	border := n.css.border.scaled(n.css.transform.scale())
	return n.box.Inset(border.Min, border.Max)
}
