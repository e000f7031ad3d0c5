package layout

import (
	"math"

	"picket/internal/static/style"
)

// raggedness is how much longer text runs for wrapping at words.
const raggedness = 1.06

// flow stacks blocks and fills lines, inside one container.
type flow struct {
	container *Box
	inner     space
	left, top float64 // the corner of the content box

	x, y          float64 // where the next thing goes; y is the top of the line
	lineBottom    float64
	line          []*Box // what the line's alignment moves
	started       bool   // the line has content
	pendingMargin float64
	blocks        int
	endsInFloat   bool
}

func (f *flow) add(b *Box) {
	switch {
	case b.Kind == Text:
		f.addText(b)
	case b.Kind == Break:
		f.fit(0, b.Style.Leading())
		f.endLine()
	case b.Style.OutOfFlow():
		f.markStaticCorner(b)
	case b.isInline():
		f.addInline(b)
	case b.sitsInLine():
		f.addAtom(b)
	default:
		f.addBlock(b)
	}
}

func (f *flow) markStaticCorner(b *Box) {
	if f.started && f.x > 0 && !b.Style.WasInline {
		b.moveTo(f.left, f.top+f.lineBottom)
	} else {
		b.moveTo(f.left+f.x, f.top+f.y+f.pendingMargin)
	}
}

// fit makes room in a line, wrapping first if it must, and returns that room.
func (f *flow) fit(width, height float64) rect {
	if f.started && f.x+width > f.inner.width+1 && width > 0 && !f.container.Style.NoWrap {
		f.endLine()
	}
	if !f.started {
		f.y, f.pendingMargin, f.started = f.y+f.pendingMargin, 0, true
		f.lineBottom = f.y
	}
	room := rect{f.x, f.y, f.x + width, f.y + height}.moved(f.left, f.top)
	f.x, f.lineBottom, f.endsInFloat = f.x+width, max(f.lineBottom, f.y+height), false
	return room
}

func (f *flow) endLine() {
	shift := max(0, f.inner.width-f.x) * f.container.Style.TextAlign
	for _, b := range f.line {
		if b.area = b.area.moved(shift, 0); !b.isInline() {
			b.leeway = max(0, f.top+f.lineBottom-b.area.bottom)
		}
	}
	if f.started {
		f.x, f.y = 0, f.lineBottom
	}
	f.line, f.started = f.line[:0], false
}

// keep notes that b moves with its line, which is as high as the container's text however low b is.
func (f *flow) keep(b *Box) {
	f.line = append(f.line, b)
	if !b.isInline() {
		f.lineBottom = max(f.lineBottom, f.y+f.container.Style.Leading())
	}
}

func (f *flow) addText(b *Box) {
	m, s := &b.text, b.Style
	leading := s.Leading()
	if m.blank && s.Spaces == style.Collapses {
		if f.started && !f.endsInFloat {
			f.x += m.total
		}
		return
	}
	if m.breaks == 0 && (s.NoWrap || f.x+m.total <= f.inner.width+1 || m.total <= b.narrowest) {
		b.area, b.lines = f.fit(m.total, leading), 1
		f.keep(b)
		return
	}
	b.area = f.fit(0, leading)
	b.indent, b.leeway = f.x, f.lineBottom-f.y-leading
	width, wraps := max(f.inner.width, b.narrowest, 1), 0.0
	if s.NoWrap {
		width, f.x = max(0, f.x)+m.widestLine, m.lastLine
	} else if run := (max(0, f.x) + m.total) * raggedness; m.breaks > 0 && m.widestLine < width {
		f.x = m.lastLine
	} else {
		wraps, f.x = min(math.Floor(run/width), m.total/max(1, s.FontSize/2)), math.Mod(run, width)
	}
	b.lines = 1 + m.breaks + int(wraps)
	f.y += float64(b.lines-1) * leading
	f.lineBottom, f.line = max(f.lineBottom, f.y+leading), f.line[:0]
	b.area = rect{min(f.left, b.area.left), b.area.top, max(f.left+width, b.area.left), f.top + f.y + leading}
}

func (f *flow) addInline(b *Box) {
	startX, startY, blocks := f.x+b.margin(style.Left, f.inner), f.y, f.blocks
	if !f.started {
		startY += f.pendingMargin
	}
	f.x = startX + b.edge(style.Left, f.inner)
	for _, child := range b.Children {
		f.add(child)
	}
	f.x += b.edge(style.Right, f.inner)
	b.area = rect{startX, startY, f.x, max(startY, f.y) + b.Style.Leading()}
	if f.y > startY {
		b.area.left, b.area.right = 0, f.inner.width
	} else {
		f.keep(b)
	}
	b.area, b.gapped = b.area.moved(f.left, f.top), f.blocks > blocks
	f.x += b.margin(style.Right, f.inner)
}

// addAtom puts a whole box in the line. A float is estimated as one too.
func (f *flow) addAtom(b *Box) {
	b.size(f.inner, true)
	across, down := b.margins(f.inner)
	room := f.fit(b.area.width()+across, b.area.height()+down)
	switch {
	case b.Style.Float > 0:
		room.left = f.left + f.inner.width - room.width()
	case b.Style.Float == 0:
		f.keep(b)
	}
	b.moveTo(room.left+b.margin(style.Left, f.inner), room.top+b.margin(style.Top, f.inner))
	f.endsInFloat = b.Style.Float != 0
}

func (f *flow) addBlock(b *Box) {
	afterFloat, floatTop := f.endsInFloat, f.y
	f.endLine()
	s, parent := b.Style, f.container.Style
	inColumn := parent.Display.Flow == style.Flex
	b.size(f.inner, inColumn && parent.Flex.Align > 0)
	if inColumn && resolves(s.Flex.Basis, f.inner) {
		if basis := s.Flex.Basis.Of(f.inner.height); basis > b.area.bottom || s.Flex.Grow == 0 && s.OverflowY != style.Spills {
			b.area.bottom = basis
		}
	}
	across, _ := b.margins(f.inner)
	x, spare := b.margin(style.Left, f.inner), f.inner.width-b.area.width()-across
	switch {
	case inColumn && parent.Flex.Align > 0:
		x += spare * parent.Flex.Align
	case spare > 0 && !s.Margin[style.Left].Set && !s.Margin[style.Right].Set:
		x += spare / 2
	case spare > 0 && !s.Margin[style.Left].Set:
		x += spare
	}
	above := collapse(f.pendingMargin, collapse(b.margin(style.Top, f.inner), b.escaped[0]))
	if f.y == 0 && f.container.passesMargin(style.Top) {
		f.container.escaped[0], above = collapse(f.container.escaped[0], above), 0
	}
	if inColumn && f.blocks > 0 {
		above += parent.RowGap
	}
	if afterFloat && !s.Clears && s.Display.Flow == style.Block && s.OverflowY == style.Spills {
		b.underFloat = f.y + above - floatTop
	}
	b.moveTo(f.left+x, f.top+f.y+above)
	f.x, f.y, f.pendingMargin = 0, f.y+above+b.area.height(), collapse(b.margin(style.Bottom, f.inner), b.escaped[1])
	f.blocks, f.endsInFloat = f.blocks+1, false
}

// collapse joins two adjoining margins.
func collapse(a, b float64) float64 { return max(a, b, 0) + min(a, b, 0) }
