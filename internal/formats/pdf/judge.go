package pdf

import (
	"image"
	"math"
	"unicode"
	"unicode/utf8"

	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
)

// maxLayers bounds the drawings of a page. Letters under more overlaps are undecided.
const maxLayers = 4

// judge sets the sight of every letter, given the page as it is shown. It leaves
// the text switched off, and returns the page as it is drawn then.
func (s *surface) judge(letters []letter, shown *image.RGBA, flags handle) (bare *image.RGBA) {
	s.setShown(false, s.texts...)
	if len(letters) == 0 {
		return shown
	}
	bare = s.draw(flags)
	layers := s.assignLayers(letters)
	for layer := range layers {
		alone := shown
		if layers > 1 || flags&withAnnotations == 0 {
			alone = s.drawLayer(letters, layer, flags)
		}
		for i := range letters {
			if l := &letters[i]; l.span.layer == layer && s.ctx.Err() == nil {
				l.sight = drawings{bare, alone, shown}.sight(l, s.pixels(l.box), l.Size*s.scale)
			}
		}
	}
	wordsOf(letters, judgeWord)
	return bare
}

// pixels returns the pixels that a box touches, which may lie off the page.
func (s *surface) pixels(box page.Rect) image.Rectangle {
	const farthest = 1e6
	scaled := func(points float64) float64 { return max(-farthest, min(points*s.scale, farthest)) }
	left, right := math.Floor(scaled(box.Left())), math.Ceil(scaled(box.Right()))
	top, bottom := math.Floor(scaled(box.Top())), math.Ceil(scaled(box.Bottom()))
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

func (s *surface) draw(flags handle) *image.RGBA {
	return s.drawPage(s.loaded, s.pixels(page.Rect{Max: s.size}).Size(), flags)
}

func (s *surface) drawLayer(letters []letter, layer int, flags handle) *image.RGBA {
	var objects []handle
	for i := range letters {
		if of := letters[i].span; of.layer == layer && (i == 0 || of != letters[i-1].span) {
			objects = append(objects, of.object)
		}
	}
	s.setShown(true, objects...)
	defer s.setShown(false, objects...)
	return s.draw(flags)
}

// judgeWord settles a word as a whole. A dot is too faint to judge alone, a
// hidden letter can pick up its neighbour's ink, and piled-up letters all have ink.
func judgeWord(word []letter) {
	const narrowestAdvance, shortestPile = 0.15, 4
	extent, unseen, count := word[0].box, 0, 0
	verdict := page.Seen
	for i := range word {
		l := &word[i]
		if extent = extent.Union(l.box); l.sight != page.Seen {
			unseen, verdict = unseen+1, l.sight
		}
		if first, _ := utf8.DecodeRuneInString(l.Text); first < unicode.MaxLatin1 || !unicode.IsMark(first) {
			count++
		}
	}
	length, across := extent.Width(), extent.Height()
	if math.Abs(word[0].span.sin) > math.Abs(word[0].span.cos) {
		length, across = across, length
	}
	length = max(length, across-2*word[0].Size) // vertical writing
	switch {
	case count >= shortestPile && length < narrowestAdvance*word[0].Size*float64(count):
		verdict = page.TooSmall
	case unseen <= 2 && 2*unseen < len(word):
		verdict = page.Seen
	case len(word)-unseen > 2:
		return // a long stretch without spaces can be partly hidden
	}
	for i := range word {
		word[i].sight = verdict
	}
}

// strike marks the letters that a visible line crosses, unless it runs far past them as a chart's grid does.
func (s *surface) strike(letters []letter, rules []page.Rect, bare *image.RGBA) {
	const lowest, highest, overshoot, maxWork = 0.14, 0.5, 2, 50_000_000 // ems above the baseline; ems; comparisons
	var crossed []*letter
	for n, rule := range rules {
		if n*len(letters) > maxWork || rule.Width() < rule.Height() || !s.showsRule(rule, bare) {
			continue
		}
		var extent page.Rect
		crossed = crossed[:0]
		for i, y := 0, rule.Middle(page.Y); i < len(letters); i++ {
			l := &letters[i]
			if above := l.Origin[page.Y] - y; above > lowest*l.Size && above < highest*l.Size && l.Angle == 0 {
				if x := l.box.Middle(page.X); x > rule.Left() && x < rule.Right() {
					crossed, extent = append(crossed, l), extent.Union(l.box)
				}
			}
		}
		for _, l := range crossed {
			if rule.Width()-extent.Width() < max(2*overshoot*l.Size, extent.Width()) {
				l.Style |= layout.Struck
			}
		}
	}
}

// showsRule reports whether the middle of a level line differs from what is just above it.
func (s *surface) showsRule(rule page.Rect, bare *image.RGBA) bool {
	area := s.pixels(rule).Inset(-1)
	x := (area.Min.X + area.Max.X) / 2
	if !area.In(bare.Rect.Inset(1)) {
		return false
	}
	paper := colorAt(bare, image.Pt(x, area.Min.Y-1))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if page.Contrast(colorAt(bare, image.Pt(x, y)), paper) >= page.MinContrast {
			return true
		}
	}
	return false
}
