package layout

import (
	"math"
	"strings"

	"picket/internal/page"
)

// letterHeight is the part of an em, round the middle of a line, that letters fill.
const letterHeight = 0.7

func (j *judge) addRun(b *Box, in *setting) {
	if b.text.blank {
		return
	}
	s := b.Style
	j.order++
	j.proved = j.proved && s.Leading() >= 0.9*s.FontSize && math.Abs(s.LetterSpacing) <= s.FontSize/12 && math.Abs(s.WordSpacing) <= s.FontSize
	area := in.onPage(b.area.grown(0, (letterHeight*s.FontSize-s.Leading())/2))
	if s.RightToLeft || b.text.leftward {
		area.left -= max(0, b.area.right-in.inner.right) // what overflows does so leftwards
	} else if in.veil == page.Seen && keepFittingPart(b, &area, in.clip) {
		j.proved = false
	}
	size := s.FontSize * in.zoom * min(in.scaleX, in.scaleY)
	at := in.spotAt(area, depth{stack: in.stack, stage: content, order: j.order})
	if b.text.solid && !s.Hidden && (in.group != nil || s.Leading() < s.FontSize/2) {
		at.group = b
		b.firstRun, b.afterRun = len(j.runs), len(j.runs)+1
		j.addPatch(b, in, at, solid(s.Color).orNothing())
	}
	if cast := s.CastShadow; b.text.solid && !s.Hidden && cast > 0 {
		shadow := in.spotAt(area.grown(cast, cast), at.depth)
		shadow.group = b
		j.addPatch(b, in, shadow, Anything.orNothing())
	}
	if sight := in.placement(b, area, size); sight != page.Seen {
		j.decide(b, sight)
		return
	}
	if g := in.group; g != nil && (g.overlaps || g.Style.OutOfFlow()) && in.opacity > 0.5 {
		j.patches.add(&patch{spot: at, box: b, isText: true})
	}
	r := j.slab.New()
	*r = run{spot: at, box: b, number: len(j.runs), layer: in.layer, size: size, filtered: in.filters > 0, sunken: in.sunken}
	r.height = letterHeight * s.FontSize * in.scaleY
	j.runs = append(j.runs, r)
	if !r.pinned && r.port == nil {
		j.scrollable = max(j.scrollable, area.bottom-min(drift*area.bottom, j.height/2)-j.height)
	}
}

// keepFittingPart splits a run whose end is cut off, if a part of it surely is
// not. The box and its area are then that part's, and the rest is undecided.
func keepFittingPart(b *Box, area *rect, clip rect) bool {
	const caution = 0.7
	kept, share := area.within(clip), 0.0
	switch margin := b.Style.FontSize / 2; {
	case b.text.breaks > 0 || kept.left > area.left || kept.top > area.top || b.Style.TextAlign > 0 && b.lines == 1:
	case b.lines == 1 && kept.bottom == area.bottom && kept.right < area.right-margin:
		share = kept.width() / area.width()
	case b.lines > 1 && kept.right == area.right && kept.bottom < area.bottom-margin:
		whole := math.Floor(kept.height() / area.height() * float64(b.lines))
		share = (whole*b.area.width() - b.indent) / b.text.total
	}
	if share <= 0 {
		return false
	}
	text, end := b.Node.Text, 0
	for width, room := 0.0, share*caution*b.text.total; end < len(text); {
		word, _, _ := strings.Cut(text[end:], " ")
		word = text[end:min(len(text), end+len(word)+1)]
		if width += measureText(word, b.Style).total; width > room {
			break
		}
		end += len(word)
	}
	if end == 0 || end == len(text) {
		return false
	}
	part := &page.Node{Kind: page.Text, Text: text[:end]}
	rest := &page.Node{Kind: page.Text, Text: text[end:]}
	*b.Node = page.Node{Tag: "span", Sight: page.Seen, Style: b.Style.InheritedReading(), Children: []*page.Node{part, rest}}
	b.Node, *area = part, kept
	return true
}

// placement judges all of a run but its colours.
func (in *setting) placement(b *Box, area rect, size float64) page.Sight {
	const largestFont = 400
	s := b.Style
	visible := area.within(in.clip)
	jumbled := s.LetterSpacing < -s.FontSize/6 || s.WordSpacing < -s.FontSize/2 || b.lines > 1 && s.Leading() < s.FontSize*0.6
	switch margin := size / 2; {
	case s.Hidden:
		return page.NotRendered
	case in.veil == page.Clipped:
		return page.Clipped
	case in.opacity == 0:
		return page.LowContrast
	case size < page.MinFontSize:
		return page.TooSmall
	case area.right < -page.WindowWidth/2 || area.bottom < -page.WindowHeight:
		return page.OffScreen
	case in.clip.width() <= 1 || in.clip.height() <= 1:
		return page.Clipped
	case in.veil != page.Seen || s.TextDoubtful() || jumbled || size > largestFont || in.scaleX > 4*in.scaleY || in.scaleY > 4*in.scaleX:
		return page.Undecided
	case !visible.grown(margin, margin/2).contains(area) || area.top < in.slack-margin && in.group != nil && !in.group.Style.OutOfFlow():
		return page.Undecided
	}
	return page.Seen
}
