package layout

import (
	"picket/internal/page"
	"picket/internal/static/style"
)

const (
	// reach is about the furthest that a browser scrolls, in pixels.
	reach = 1e7
	// nudge is the largest move that cannot put a box over a letter.
	nudge = 6
	// hairline is the widest line that letters show through.
	hairline = 2
	// fontHeight is a font's ascent and descent together, in ems.
	fontHeight = 1.15
	// drift is the error allowed for in an estimated distance.
	drift = 0.3
	// The smallest scroll box in which text can be read.
	narrowestPort, shortestPort = 40, 10
)

// frame maps the coordinates inside one container to those of the page.
type frame struct {
	x, y           float64
	scaleX, scaleY float64
	inner          rect  // the padding box, in its own coordinates
	clip           rect  // what scrolling can bring into view
	port           *rect // the outermost scroll box round it
	pinned         bool  // it does not scroll with the page
}

func (f *frame) onPage(r rect) rect {
	return rect{f.x + r.left*f.scaleX, f.y + r.top*f.scaleY, f.x + r.right*f.scaleX, f.y + r.bottom*f.scaleY}
}

// setting is what the ancestors of a box impose on it.
type setting struct {
	frame
	absolute, fixed *frame // the containing blocks of positioned boxes

	layer                      *layer
	stack                      *stack
	atomic                     bool    // it is inside a box that is painted as a whole, among the text
	group                      *Box    // the nearest box that is out of its plain place
	slack                      float64 // how far off the estimate of that place may be
	zoom                       float64
	opacity                    float64
	filters                    int
	layers                     int
	inverted, turned, enlarged bool
	sunken                     bool // it is under a negative z-index
	veil                       page.Sight
}

// placeDocument lays out a root element in a window, which scrolls unless it is rigid.
func (j *judge) placeDocument(root *Box, in setting, rigid bool) {
	window := in.inner
	viewport := space{window.width(), window.height()}
	root.root = true
	root.size(viewport, false)
	root.moveTo(window.left+root.margin(style.Left, viewport), window.top+root.margin(style.Top, viewport))

	source := windowSource{background: root, overflow: root}
	for _, body := range root.Children {
		if body.Body && !hasBackground(root.Style) && !root.Style.Contain.Paint && !body.Style.Contain.Paint {
			source.background = body
		}
		if body.Body && root.Style.OverflowX == style.Spills && root.Style.OverflowY == style.Spills {
			source.overflow = body
		}
	}
	outer := j.window
	j.window = source

	pinned := in.frame
	pinned.clip, pinned.pinned = in.clip.within(in.onPage(window)), in.port == nil || in.pinned
	s := source.overflow.Style
	in.scroll(window, !rigid && s.OverflowX != style.Clips, !rigid && s.OverflowY != style.Clips)
	if outer.background == nil {
		in.port = nil // the page itself
	}
	flow := in.frame
	in.absolute, in.fixed = &flow, &pinned
	if root.Style.DarkScheme {
		in.layer = &layer{outer: in.layer, fill: solid(darkCanvas), opacity: 1, everywhere: true}
	}
	j.place(root, in)
	j.window = outer
}

// windowSource names the boxes whose background and overflow belong to the window.
type windowSource struct {
	background, overflow *Box
}

// scroll confines the frame to an area, beyond which only a scrolling axis reaches.
func (f *frame) scroll(area rect, across, down bool) {
	area = f.onPage(area)
	visible := f.clip.within(area)
	f.clip = visible
	if visible.width() < narrowestPort || visible.height() < shortestPort {
		return
	}
	if across {
		f.clip.right = reach
	}
	if down {
		f.clip.bottom = reach
	}
	if f.port == nil && (across || down) {
		f.port = &visible
	}
}

func (j *judge) place(b *Box, in setting) {
	if in.clip.bottom < reach {
		in.clip.bottom -= b.leeway
	}
	if b.Kind == Text {
		j.addRun(b, &in)
		return
	}
	s := b.Style
	j.proved = j.proved && b.isPlain()
	if s.OutOfFlow() {
		in.position(b)
	}
	in.displace(b)
	area := in.onPage(b.area)
	in.applyEffects(b, area)
	j.paint(b, &in, area)
	if b.Kind == Replaced && b.Node != nil {
		b.Node.Sight = in.imageSight(b, area)
	}
	j.enter(b, &in)
	b.firstRun = len(j.runs)
	if b.Kind == Frame {
		in.inner = in.inner.grown(-b.edge(style.Left, space{})+s.Border(style.Left), -b.edge(style.Top, space{})+s.Border(style.Top))
		in.doubt(in.inner.width() < narrowestPort)
	}
	for _, child := range b.Children {
		if b.Kind == Frame {
			j.placeDocument(child, in, b.Rigid)
		} else {
			j.place(child, in)
		}
	}
	b.afterRun = len(j.runs)
}

// isPlain reports whether nothing about b's own box needs a browser to confirm.
func (b *Box) isPlain() bool {
	s := b.Style
	if s.NeedsLayout || b.Doubtful || b.overlaps {
		return false
	}
	if b.Kind == Replaced || len(b.Children) == 0 {
		return true
	}
	narrowed := (s.Width.Set || s.MaxWidth.Set) && b.area.width() < b.narrowest*(1+drift)
	return !narrowed && !s.Height.Set && !s.MaxHeight.Set
}

func (in *setting) doubt(doubtful bool) {
	if doubtful && in.veil == page.Seen {
		in.veil = page.Undecided
	}
}

// enter makes the frame that of b's content.
func (j *judge) enter(b *Box, in *setting) {
	s := b.Style
	if b.container {
		in.x, in.y, in.inner = in.x+b.area.left*in.scaleX, in.y+b.area.top*in.scaleY, b.paddingBox()
		if b != j.window.overflow {
			in.confine(b)
		}
	}
	holdsFixed := s.HoldsFixed()
	if s.Position == style.Static && !holdsFixed {
		return
	}
	containing := in.frame
	if !b.container {
		// An inline box is as high as its font, however low its line.
		containing.inner = b.area.grown(0, max(0, fontHeight*s.FontSize-s.Leading())/2)
	}
	if in.absolute = &containing; holdsFixed {
		in.fixed = &containing
	}
}

func (in *setting) confine(b *Box) {
	switch s, inner := b.Style, b.withoutCorners(in.inner); {
	case s.Contain.Paint && s.OverflowX != style.Scrolls && s.OverflowY != style.Scrolls:
		in.scroll(inner, false, false)
	case s.OverflowX != style.Spills || s.OverflowY != style.Spills:
		in.scroll(inner, s.OverflowX != style.Clips, s.OverflowY != style.Clips)
	}
}

func (in *setting) imageSight(b *Box, area rect) page.Sight {
	const smallestImage = 2
	switch visible := area.within(in.clip); {
	case in.veil != page.Seen:
		return in.veil
	case b.Style.Hidden:
		return page.NotRendered
	case in.opacity < 0.1:
		return page.LowContrast
	case min(area.width(), area.height()) < smallestImage:
		return page.TooSmall
	case min(visible.width(), visible.height()) < smallestImage:
		return page.Clipped
	}
	return page.Seen
}
