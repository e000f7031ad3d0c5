package sight

import (
	"iter"
	"slices"
	"strings"

	"picket/internal/page"
)

const (
	// mostOutcomes bounds the pairs of colours that one run is judged against.
	mostOutcomes = 32
	// ampleContrast is needed where the colours are known only roughly.
	ampleContrast = 1.3 * page.MinContrast
	// contrastPerVeil is how much more is needed for each unit of veil.
	contrastPerVeil = 5
)

// sheet is an ancestor of some text, and how its background lies under that text.
type sheet struct {
	*node
	touches, spans bool
}

// sheetsUnder yields, from the inside out, the ancestors of text that have a
// background or an opacity, and each frame's root.
func sheetsUnder(text *node, b box) iter.Seq[sheet] {
	return func(yield func(sheet) bool) {
		in := text.space
		for n := text; n != nil; n = n.parent {
			scrolled := false
			for in != nil && in.owner == n {
				if in.scrolls() {
					b, scrolled = b.movedBack(in.scrollFor(b, anchors[0])), true
				}
				b, in = b.within(in.view), in.parent
			}
			if n.isRun() {
				continue
			}
			if (n.look.fills() || n.look.opacity < 1 || n == n.frame.root) && !yield(n.sheetUnder(text, b, scrolled)) {
				return
			}
			if n.look.topLayer {
				return // it is painted apart from its ancestors
			}
		}
	}
}

func (n *node) sheetUnder(text *node, b box, scrolled bool) sheet {
	l := n.look
	switch {
	case n == n.frame.root || !l.fills() || l.invisible || n == n.frame.propagator((*look).fills):
		return sheet{node: n}
	case n.owner != n: // a calm inline, which has no measured box
		return sheet{n, true, n.placement == text.placement && text.look.fontSize <= 1.25*l.fontSize && !l.partial && !text.shiftedIn(n)}
	}
	area := n.paddingBox()
	spans := area.holds(b) && !l.partial && (l.radius == 0 || scrolled || !area.nearCorner(b, l.radius))
	if strings.HasPrefix(l.display, "table-") && l.display != "table-cell" {
		spans = false // rows paint only behind their cells
	}
	return sheet{n, n.box.overlaps(b), spans}
}

// shiftedIn reports whether text may be raised or lowered out of an inline ancestor's background.
func (n *node) shiftedIn(inline *node) bool {
	for ; n != inline; n = n.parent {
		if align := n.look.verticalAlign; !n.isRun() && align != "" && align != "baseline" {
			return true
		}
	}
	return false
}

// shieldOf finds the nearest ancestor whose background hides all that lies under the text.
func shieldOf(text *node, b box) *node {
	for s := range sheetsUnder(text, b) {
		if s.spans && s.look.color.A == 1 && s.look.faded == 1 && s.owner == s.node {
			return s.node
		}
	}
	return nil
}

// outcome is a colour that a pixel of a letter may have, and that of the pixel beside it.
type outcome struct{ ink, paper page.Color }

// over lays each outcome on each colour.
func over(outcomes []outcome, colors []page.Color) []outcome {
	var laid []outcome
	for _, o := range outcomes {
		for _, color := range colors {
			if next := (outcome{o.ink.Over(color), o.paper.Over(color)}); !slices.Contains(laid, next) {
				laid = append(laid, next)
			}
		}
	}
	return laid
}

// outcomesOf composes a run's ink with everything under it. It returns nil if some of that is not known.
func outcomesOf(run *node, b box, under []page.Color) []outcome {
	outcomes := []outcome{{ink: run.look.ink}}
	for _, ink := range run.look.otherInks {
		outcomes = append(outcomes, outcome{ink: ink.Faded(run.look.ink.A)})
	}
	for s := range sheetsUnder(run, b) {
		var colors []page.Color
		switch {
		case !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.paper.A < 1 }):
			colors = []page.Color{{}}
		case s.node == s.frame.root:
			colors = s.frame.canvasColors()
		case s.spans:
			colors = s.look.colors()
		case s.touches && s.look.colors() != nil:
			colors = append(s.look.colors(), page.Color{})
		case !s.touches:
			colors = []page.Color{{}}
		}
		if outcomes = over(outcomes, colors); len(outcomes) == 0 || len(outcomes) > mostOutcomes {
			return nil
		}
		for i, o := range outcomes {
			outcomes[i] = outcome{o.ink.Faded(s.look.opacity), o.paper.Faded(s.look.opacity)}
		}
	}
	if len(under) > mostOutcomes || under != nil && run.look.otherInks != nil {
		return nil
	}
	for _, o := range slices.Clone(outcomes) {
		for _, color := range under {
			paper := color.Over(o.paper)
			outcomes = append(outcomes, outcome{run.look.ink.Faded(run.look.faded).Over(paper), paper})
		}
	}
	return outcomes
}

func (n *node) onImage() bool {
	for n != nil && n.look.image == "" {
		n = n.parent
	}
	return n != nil
}

// canvasColors returns what a frame may have behind its root element, or nil if that is not known.
func (f *frame) canvasColors() []page.Color {
	colors := []page.Color{{}}
	if source := f.propagator((*look).fills); source != nil {
		if source.look.doubtful || source.look.faded != f.root.look.faded || source.look.invisible {
			return nil
		}
		colors = source.look.colors()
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
	if only := outcomes[0]; len(outcomes) == 1 && c.veil == 0 && only.paper.A == 1 {
		return page.Legibility(only.ink, only.paper, run.look.em())
	}
	needed := page.MinContrast
	if c.rough || c.tinted || c.veil > 0 || run.onImage() {
		needed = ampleContrast + contrastPerVeil*c.veil
	}
	black := page.Color{A: 1}
	darker := func(o outcome) bool { return page.Contrast(o.ink, black) < page.Contrast(o.paper, black) }
	for _, o := range outcomes {
		// A blend of papers on either side of the ink could match it.
		if o.paper.A < 1 || page.Contrast(o.ink, o.paper) < needed || darker(o) != darker(outcomes[0]) {
			return page.Undecided
		}
	}
	return page.Seen
}
