package layout

import (
	"math"
	"strings"
	"unicode/utf8"

	"picket/internal/page"
)

// run is text that is neither clipped nor too small, and whose colours are still to be judged.
type run struct {
	spot
	box      *Box
	layer    *layer
	size     float32
	filtered bool
	sunken   bool
}

func (j *judge) addRun(b *Box, in *setting, top float64) {
	s, text := b.Style, b.Node.Text
	if isBlank(text) {
		return
	}
	left, width := in.left+min(0, s.Indent.Of(in.width)), max(in.unbroken, float64(b.narrowest))
	overflows := width > in.width+nudge
	if overflows {
		in.doubt(strings.ContainsFunc(text, isRightToLeft)) // the line may then overflow leftwards
		if in.width < narrowestPort {
			in.group = b
		}
	}
	j.proved = j.proved && (!overflows || in.width > page.WindowWidth/2) && s.Leading() >= 0.9*s.FontSize &&
		math.Abs(s.LetterSpacing) <= s.FontSize/12 && math.Abs(s.WordSpacing) <= s.FontSize
	// The letters fill the middle of their lines, and leave the rest for a neighbour to touch.
	margin := min(s.Leading(), float64(b.shortest)) / 3
	area := page.Rect{Min: page.Point{left, top + margin}, Max: page.Point{max(in.right, left+width), top + max(float64(b.shortest)-margin, margin+1)}}
	at := j.spotAt(in, area, depth{stack: in.stack, stage: content, order: j.order})
	j.paintSolidLetters(b, in, at)

	size := s.FontSize * in.zoom
	if !s.Hidden {
		j.reach(area, in)
	}
	if sight := placement(b, in, at.area, size, width); sight != page.Seen {
		j.decide(b, sight)
		return
	}
	if in.group != j.lastGroup && in.group != nil && (in.group.Style.OutOfFlow() || in.group.stacked) && in.opacity > 0.5 {
		j.patches.add(&patch{spot: at, box: in.group, isText: true})
	}
	j.lastGroup = in.group
	r := j.slab.New()
	*r = run{spot: at, box: b, layer: in.layer, size: float32(size), filtered: in.filters > 0, sunken: in.sunken}
	j.runs = append(j.runs, r)
}

func isRightToLeft(r rune) bool { return r >= 0x0590 && r < 0x0900 || r == '\u200f' }

// paintSolidLetters records block-drawing characters, which can cover other text as a box does.
func (j *judge) paintSolidLetters(b *Box, in *setting, at spot) {
	s := b.Style
	mayCover := in.group != nil || s.Leading() < s.FontSize/2 || s.CastShadow > 0
	if mayCover && !s.Hidden && strings.ContainsFunc(b.Node.Text, func(r rune) bool { return r >= '▀' && r <= '◿' || r >= '⬛' && r <= '⬤' }) {
		at.area, at.group = at.area.Grown(s.FontSize/2+s.CastShadow), b
		j.addPatch(b, in, at, Anything, float64(b.widest))
	}
}

// placement judges all of a run but its colours.
func placement(b *Box, in *setting, area page.Rect, size, width float64) page.Sight {
	const largestFont = 400
	s := b.Style
	isDropCap := s.Float != 0 && s.Leading() >= s.FontSize/3 && utf8.RuneCountInString(b.Node.Text) == 1
	jumbled := s.LetterSpacing < -s.FontSize/6 || s.WordSpacing < -s.FontSize/2 || max(s.Leading(), in.leading) < s.FontSize*0.6 && !isDropCap
	switch {
	case s.Hidden:
		return page.NotRendered
	case in.veil == page.Clipped:
		return page.Clipped
	case in.opacity == 0:
		return page.LowContrast
	case size < page.MinFontSize:
		return page.TooSmall
	case area.Right() < -page.WindowWidth/2:
		return page.OffScreen
	case in.limit-in.clip.Left() <= 1 || in.clip.Height() <= 1:
		return page.Clipped
	case in.veil != page.Seen || s.TextDoubtful() || jumbled || size > largestFont || s.Indent.Of(in.width) > page.MaxEmptiness[page.X]:
		return page.Undecided
	case area.Left() < in.clip.Left()-size/2:
		return page.Undecided
	case area.Top() < in.clip.Top()-size/4:
		return page.Undecided
	case in.left+width > in.limit+nudge || in.left+in.width > in.limit+gutter && in.left+float64(b.widest) > in.limit || in.right > in.limit+page.WindowWidth:
		return page.Undecided
	}
	return page.Seen
}

// reach notes that there is something to see in an area. Parts that follow closely on one another are joined.
func (j *judge) reach(area page.Rect, in *setting) {
	if in.pinned || area.Empty() || area.Right() < 0 || area.Bottom() < 0 {
		return
	}
	j.length = max(j.length, area.Bottom())
	if last := len(j.parts) - 1; area.Top() < j.parts[last].Bottom()+page.WindowHeight/2 &&
		area.Bottom() > j.parts[last].Top() && max(area.Left(), j.parts[last].Left()) < page.WindowWidth {
		j.parts[last].Max[page.Y] = max(j.parts[last].Bottom(), area.Bottom())
	} else {
		j.parts = append(j.parts, area)
	}
}
