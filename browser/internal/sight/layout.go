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

// placement is where an element with a box of its own lies. Calm inlines and
// runs of text share their parent's.
type placement struct {
	owner *node

	// leaf says that the element holds only calm inlines, so that all of its text
	// lies in contents and need not be measured. Most of a page is settled so.
	leaf     bool
	contents box
	scrolling

	frameOrigin, frameScale point // of the document that it shows

	around    *space // holds its own box
	space     *space // holds its contents
	absolutes *space
	fixtures  *space
	layer     *layer
	atom      *node // the nearest ancestor that is painted all at once, with what is in it
	sticky    *node // the nearest sticky ancestor that scrolls with it
	risky     bool  // it may cover its own text
}

// layOut gives every node of a frame its look, and then measures and places it.
func (s *survey) layOut(ctx context.Context, f *frame) error {
	f.root.look = f.startingLook()
	f.root.placement = &placement{owner: f.root}
	var boxed []*node
	s.resolve(f.root, &boxed)
	if f.root.look.unrendered != page.Undecided {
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
	reordered := slices.ContainsFunc(boxed, func(n *node) bool { return n.look.reordered })
	for i, n := range boxed {
		if reordered {
			n.arrange(0)
		} else {
			n.arrange(i + 1)
		}
		n.addPainters()
		if n.mayMove() {
			s.pictures = append(s.pictures, n)
		}
		s.pinned = s.pinned || n.look.position == "fixed" || n.sticky != nil || n.look.scrollDriven
	}
	return nil
}

// startingLook is what a frame's root element inherits: only the effects on its host.
func (f *frame) startingLook() *look {
	l := initialLook()
	l.display, l.position, l.opacity = "block", "static", 1
	if f.host == nil {
		return l
	}
	host := f.host.look
	if host.unrendered != page.Undecided || host.invisible || host.skipsContents || f.host.box.empty() {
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

// resolve works out looks below an element, adds pseudo-elements, and lists the
// elements that have a box of their own. It reports whether all were calm.
func (s *survey) resolve(n *node, boxed *[]*node) (calm bool) {
	n.addParts()
	calm = true
	for _, child := range n.children {
		child.placement = n.placement
		if child.isRun() {
			s.resolveRun(child)
			continue
		}
		child.look = n.look.derive(child.style)
		if child.look.unrendered != page.Undecided {
			s.resolve(child, boxed)
			continue
		}
		if !child.staysInLine() {
			child.placement = &placement{owner: child}
			*boxed = append(*boxed, child)
			child.leaf = s.resolve(child, boxed) && child.canBeLeaf() && !s.options.Screenshot
			calm = false
		} else if !s.resolve(child, boxed) {
			calm = false
		}
	}
	return calm
}

func (s *survey) resolveRun(run *node) {
	run.look = run.parent.look
	run.sight = run.look.sightByStyle()
	if run.linesStray() {
		s.lined = append(s.lined, run)
	}
	switch {
	case run.look.skipsContents && run.look.unrendered == page.Undecided:
		run.sight = page.NotRendered
	case strings.TrimSpace(run.text) == "" && run.pseudo() == "":
		if run.look.unrendered == page.Undecided && run.look.fontSize > 0 {
			run.sight = page.Seen
		}
	case run.sight == page.Undecided:
		s.runs = append(s.runs, run)
	case (run.sight == page.TooSmall || run.sight == page.Obscured) && run.look.em() > 0:
		s.blots = append(s.blots, run)
	}
}

func (n *node) staysInLine() bool {
	if tag := n.style.tag; tag == "br" || tag == "wbr" {
		return n.look.calm && len(n.children) == 0 && len(n.style.parts) == 0
	}
	if n.style.pseudo != "" {
		_, exact := parseContent(n.look.content)
		return n.look.calm && exact && n.style.pseudo != "::marker"
	}
	return n.look.calm && n.look.fontSize <= 2*n.owner.look.fontSize
}

// addParts adds an element's pseudo-elements to its children.
func (n *node) addParts() {
	if n.look.unrendered != page.Undecided {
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
	return strings.Contains(n.look.image, "url(") || strings.Contains(n.look.content, "url(")
}

func (n *node) want() int {
	switch tag := n.style.tag; {
	case tag == "iframe" || tag == "frame" || tag == "object" || tag == "embed":
		return wantFrame
	case n.clips():
		return wantScrolling
	case n.leaf:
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
		scale := n.look.transform.scale()
		start := n.paddingBox().lo
		switch requests[i] % 4 {
		case wantContents:
			n.contents = box{start, start.plus(measured.point().times(scale))}
		case wantScrolling:
			n.scrolling = readScrolling(measured)
			start = start.minus(n.offset.times(scale))
			n.contents = box{start, start.plus(n.total.times(scale))}
		case wantFrame:
			n.frameOrigin, n.frameScale = readFramePlace(measured, n.box)
		}
		if n.style.pseudo == "::backdrop" {
			n.box = f.root.box
		}
		n.leaf = n.leaf && !n.box.empty()
	}
	return nil
}

// readFramePlace works out where a document lies in an element that has the given box.
func readFramePlace(measured *numbers, outer box) (origin, scale point) {
	size, start := measured.point(), measured.point()
	scale = point{1, 1}
	for axis := range scale {
		if drawn := outer.size()[axis]; size[axis] > 0 && (drawn < size[axis]-slack || drawn > size[axis]+slack) {
			scale[axis] = drawn / size[axis]
		}
	}
	return outer.lo.plus(start.times(scale)), scale
}

func (n *node) paddingBox() box {
	if n.look.border == (sides{}) {
		return n.box
	}
	return n.box.inset(n.look.border.scaled(n.look.transform.scale()))
}
