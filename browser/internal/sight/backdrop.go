package sight

import (
	"iter"
	"math"
	"slices"
	"strings"

	"picket/internal/page"
)

const (
	// mostOutcomes bounds the pairs of colours that one run is judged against.
	mostOutcomes = 32
	// roughMargin is how many times the floor is needed where the colours are known only roughly.
	roughMargin = 1.3
	// contrastPerOpacity is how much more is needed for each unit of unknown paint.
	contrastPerOpacity = 5
)

// underlay is an ancestor of some text, and how its background lies under that text.
type underlay struct {
	*node
	touches, spans bool
	pictured       bool // its image may lie under the text too
}

// colors returns all that the background may have under the text, or nil if that is not known.
func (u underlay) colors() []page.Color {
	if !u.pictured {
		return u.css.onBackdrop(u.css.color)
	}
	return u.css.colors()
}

// underlaysOf yields, from the inside out, the ancestors of text that have a
// background or an opacity, and each frame's root.
func underlaysOf(text *node, b box) iter.Seq[underlay] {
	return func(yield func(underlay) bool) {
		in := text.space
		for n := text; n != nil; n = n.parent {
			scrolled := false
			for in != nil && in.owner == n {
				if in.scrolls() {
					b, scrolled = b.MovedBack(in.scrollFor(b, anchors[0])), true
				}
				b, in = b.Intersect(in.view), in.parent
			}
			if n.isRun() {
				continue
			}
			if (n.css.fills() || n.css.opacity < 1 || n == n.frame.root) && !yield(n.underlayOf(text, b, scrolled)) {
				return
			}
			if n.css.topLayer {
				return // it is painted apart from its ancestors
			}
		}
	}
}

func (n *node) underlayOf(text *node, b box, scrolled bool) underlay {
	l := n.css
	switch {
	case n == n.frame.root || !l.fills() || l.invisible || n == n.frame.propagator((*computedStyle).fills):
		return underlay{node: n}
	case n.owner != n: // a plain inline, which has no measured box
		return underlay{n, true, n.placement == text.placement && text.css.fontSize <= 1.25*l.fontSize && !l.partial && !text.shiftedIn(n), true}
	}
	area := n.paddingBox()
	spans := area.Holds(b) && !l.partial && !n.captioned && (scrolled || !nearCorner(area, b, n.radii()))
	if strings.HasPrefix(l.display, "table-") && l.display != "table-cell" {
		spans = false // rows paint only behind their cells
	}
	return underlay{n, n.box.Overlaps(b), spans, !n.pictureAvoids(b)}
}

func markCaptioned(boxed []*node) {
	for _, n := range boxed {
		if n.css.display == "table-caption" || n.style.tag == "legend" {
			n.container().captioned = true
		}
	}
}

// shiftedIn reports whether text may be raised or lowered out of an inline ancestor's background.
func (n *node) shiftedIn(inline *node) bool {
	for ; n != inline; n = n.parent {
		if align := n.css.verticalAlign; !n.isRun() && align != "" && align != "baseline" {
			return true
		}
	}
	return false
}

// opaqueBackgroundOf finds the nearest ancestor whose background hides all that lies under the text.
func opaqueBackgroundOf(text *node, b box) *node {
	for s := range underlaysOf(text, b) {
		if s.spans && s.css.color.A == 1 && s.css.faded == 1 && s.owner == s.node {
			return s.node
		}
	}
	return nil
}

// outcome is a colour that a pixel of a letter may have, and that of the pixel beside it.
type outcome struct{ ink, behind page.Color }

// over lays each outcome on each colour.
func over(outcomes []outcome, colors []page.Color) []outcome {
	var laid []outcome
	for _, o := range outcomes {
		for _, color := range colors {
			if next := (outcome{o.ink.Over(color), o.behind.Over(color)}); !slices.Contains(laid, next) {
				laid = append(laid, next)
			}
		}
	}
	return laid
}

// outcomesOf composes a run's ink with everything under it. It returns nil if some of that is not known.
func outcomesOf(run *node, b box, under []page.Color) []outcome {
	outcomes := []outcome{{ink: run.css.ink}}
	for _, ink := range run.css.otherInks {
		outcomes = append(outcomes, outcome{ink: ink.Faded(run.css.ink.A)})
	}
	for s := range underlaysOf(run, b) {
		var colors []page.Color
		switch {
		case !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.behind.A < 1 }):
			colors = []page.Color{{}}
		case s.node == s.frame.root:
			colors = s.frame.canvasColors()
		case s.spans:
			colors = s.colors()
		case s.touches && s.colors() != nil:
			colors = append(s.colors(), page.Color{})
		case !s.touches:
			colors = []page.Color{{}}
		}
		if outcomes = over(outcomes, colors); len(outcomes) == 0 || len(outcomes) > mostOutcomes {
			return nil
		}
		for i, o := range outcomes {
			outcomes[i] = outcome{o.ink.Faded(s.css.opacity), o.behind.Faded(s.css.opacity)}
		}
	}
	if len(under) > mostOutcomes || under != nil && run.css.otherInks != nil {
		return nil
	}
	for _, o := range slices.Clone(outcomes) {
		for _, color := range under {
			behind := color.Over(o.behind)
			outcomes = append(outcomes, outcome{run.css.ink.Faded(run.css.faded).Over(behind), behind})
		}
	}
	return outcomes
}

func (n *node) onImage() bool {
	for n != nil && n.css.image == "" {
		n = n.parent
	}
	return n != nil
}

// canvasColors returns what a frame may have behind its root element, or nil if that is not known.
func (f *frame) canvasColors() []page.Color {
	colors := []page.Color{{}}
	if source := f.propagator((*computedStyle).fills); source != nil {
		if source.css.doubtful || source.css.faded != f.root.css.faded || source.css.invisible {
			return nil
		}
		colors = source.css.colors()
	}
	if f.host == nil {
		for i := range colors {
			colors[i] = colors[i].Over(f.canvas)
		}
	}
	return colors
}

// sightOn judges a run's colours. Undecided means that they do not all agree.
func sightOn(run *node, b box, c cover) page.Sight {
	outcomes := outcomesOf(run, b, c.under)
	if outcomes == nil {
		return page.Undecided
	}
	if c.veil != nil {
		if len(outcomes) == 1 && c.unknownPaint == 0 && !run.onImage() && c.veil.spares(outcomes[0], run.css.em()) {
			return page.Seen
		}
		return page.Undecided
	}
	if only := outcomes[0]; len(outcomes) == 1 && c.unknownPaint == 0 && only.behind.A == 1 {
		return page.Legibility(only.ink, only.behind, run.css.em())
	}
	needed := page.NeededContrast(run.css.em())
	if c.rough || c.tinted || c.unknownPaint > 0 || run.onImage() {
		needed = roughMargin*needed + contrastPerOpacity*c.unknownPaint
	}
	black := page.Color{A: 1}
	darker := func(o outcome) bool { return page.Contrast(o.ink, black) < page.Contrast(o.behind, black) }
	for _, o := range outcomes {
		// A blend of backgrounds on either side of the ink could match it.
		if o.behind.A < 1 || page.Contrast(o.ink, o.behind) < needed || darker(o) != darker(outcomes[0]) {
			return page.Undecided
		}
	}
	if mayCamouflage(outcomes) {
		return page.Undecided
	}
	return page.Seen
}

// mayCamouflage reports whether the backgrounds differ enough among themselves for a pattern of them to hide the ink.
func mayCamouflage(outcomes []outcome) bool {
	faintest, darkest, lightest := math.Inf(1), math.Inf(1), math.Inf(-1)
	for _, o := range outcomes {
		behind := brightness(o.behind)
		faintest, darkest, lightest = min(faintest, math.Abs(brightness(o.ink)-behind)), min(darkest, behind), max(lightest, behind)
	}
	return lightest-darkest > faintest
}

func brightness(c page.Color) float64 { return 0.3*c.R + 0.6*c.G + 0.1*c.B }
