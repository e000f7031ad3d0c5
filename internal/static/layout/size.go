package layout

import (
	"picket/internal/static/style"
)

// outer turns a specified size into that of the border box.
func (b *Box) outer(size style.Size, basis, edges float64) float64 {
	if b.Style.BorderBox {
		return max(size.Of(basis), edges)
	}
	return max(0, size.Of(basis)) + edges
}

// widthIn returns the width of b's border box. It fills the space unless it fits its content.
func (b *Box) widthIn(in space, fits bool) float64 {
	s := b.Style
	edges, _ := b.edges(in)
	margins, _ := b.margins(in)
	width := max(edges, in.width-margins)
	switch {
	case s.Width.Set:
		width = b.outer(s.Width, in.width, edges)
	case b.Kind != Element:
		width = b.Width + edges
	case s.Contain.Width && fits:
		width = edges
	case fits || s.Display.Flow == style.Table:
		width = min(b.widest+edges, max(b.narrowest+edges, width))
	}
	if s.Display.Flow == style.Table {
		width = max(width, b.narrowest+edges)
	}
	return b.limitWidth(width, in)
}

func (b *Box) limitWidth(width float64, in space) float64 {
	edges, _ := b.edges(in)
	if b.Style.MaxWidth.Set {
		width = min(width, b.outer(b.Style.MaxWidth, in.width, edges))
	}
	return max(width, b.outer(b.Style.MinWidth, in.width, edges))
}

func resolves(size style.Size, in space) bool {
	return size.Set && (size.Percent == 0 || in.height >= 0)
}

func (b *Box) limitHeight(height float64, in space) float64 {
	_, edges := b.edges(in)
	if resolves(b.Style.MaxHeight, in) {
		height = min(height, b.outer(b.Style.MaxHeight, in.height, edges))
	}
	if resolves(b.Style.MinHeight, in) {
		height = max(height, b.outer(b.Style.MinHeight, in.height, edges))
	}
	return height
}

// givenHeight returns the height of b's border box if its content does not decide it.
func (b *Box) givenHeight(width float64, in space) float64 {
	s := b.Style
	across, down := b.edges(in)
	switch {
	case resolves(s.Height, in):
		return b.limitHeight(b.outer(s.Height, in.height, down), in)
	case s.AspectRatio > 0:
		return b.limitHeight(width/s.AspectRatio, in)
	case b.Kind == Replaced && b.Picture != "" && b.Width > 0:
		return b.limitHeight((width-across)*b.Height/b.Width+down, in)
	case b.Kind != Element:
		return b.limitHeight(b.Height+down, in)
	case s.Contain.Height || s.SizeContainer:
		return b.limitHeight(down, in)
	}
	return unknownHeight
}

// size lays b out in a space, at the width that it takes there.
func (b *Box) size(in space, fits bool) {
	width := b.widthIn(in, fits)
	b.sizeTo(width, b.givenHeight(width, in), in)
}

// sizeTo lays out the content of b, and leaves b's own corner at the origin.
func (b *Box) sizeTo(width, height float64, in space) {
	s := b.Style
	across, down := b.edges(in)
	inner := space{max(0, width-across), unknownHeight}
	if height >= 0 {
		inner.height = max(0, height-down)
	}
	content := down + b.arrange(inner, b.edge(style.Left, in), b.edge(style.Top, in))
	growsToFit := s.Display.Flow >= style.Table || s.AspectRatio > 0 && !s.Height.Set && s.OverflowY == style.Spills
	switch {
	case height < 0:
		height = b.limitHeight(content, in)
	case growsToFit:
		height = max(height, content)
	}
	if s.LineClamp > 0 {
		height = min(height, down+float64(s.LineClamp)*s.Leading())
	}
	if s.Grid.Rows.Squeezed && s.Display.Flow == style.Grid {
		b.gapped = true
	}
	b.alignContent(height - content)
	const tolerance = 8
	b.overlaps = b.overlaps || s.OverflowY == style.Spills && content-down > height+tolerance
	b.Doubtful = b.Doubtful || s.OverflowY == style.Spills && content > height+tolerance && s.Border(style.Bottom) > nudge
	b.area, b.container = rect{right: width, bottom: height}, true
}

// arrange places the children of b from a corner, and returns the height that they take.
func (b *Box) arrange(inner space, x, y float64) float64 {
	switch {
	case b.Kind == Frame:
		return 0 // its document is laid out when it is placed
	case b.isRow():
		return b.arrangeRows(inner, x, y)
	case b.Style.Display.Flow == style.Grid:
		return b.arrangeGrid(inner, x, y)
	}
	f := flow{container: b, inner: inner, left: x, top: y, x: b.Style.Indent.Of(inner.width)}
	b.escaped = [2]float64{}
	for _, child := range b.Children {
		f.add(child)
	}
	f.endLine()
	if b.passesMargin(style.Bottom) && inner.height < 0 {
		b.escaped[1], f.pendingMargin = f.pendingMargin, 0
	}
	b.gapped = f.endsInFloat && b.Style.Display.Flow == style.Block && b.Style.OverflowY == style.Spills
	height := max(0, f.y+f.pendingMargin)
	if b.Style.Display.Flow == style.Flex && inner.height >= 0 {
		height -= b.shrinkColumn(height - inner.height)
	}
	return height
}

// passesMargin reports whether the margin of b's first or last child collapses with its own.
func (b *Box) passesMargin(side int) bool {
	s := b.Style
	return s.Display.Flow == style.Block && !b.root && s.OverflowX == style.Spills && s.OverflowY == style.Spills &&
		!s.Contain.Paint && !s.Contain.Layout && b.edge(side, space{width: 1}) == 0
}

// alignContent moves the content of a flex or grid container by its share of the spare height.
func (b *Box) alignContent(spare float64) {
	flex, share := &b.Style.Flex, b.Style.Flex.Align
	if b.Style.Display.Flow == style.Flex && flex.Column {
		share = b.justification()
	}
	if b.Style.Display.Flow >= style.Table {
		share = 0
	}
	if spare == 0 || share == 0 && b.Style.Display.Flow < style.Flex {
		return
	}
	for _, child := range b.Children {
		child.shift(0, share*spare)
		child.leeway += max(0, spare) * (1 - share)
	}
}

// shift moves b, and the boxes whose places are not measured from it.
func (b *Box) shift(x, y float64) {
	b.area = b.area.moved(x, y)
	if !b.container && b.inFlow() {
		for _, child := range b.Children {
			child.shift(x, y)
		}
	}
}

// sizeOutOfFlow lays out a positioned box. Where it has no inset, it stays at its static corner.
func (b *Box) sizeOutOfFlow(in space, staticX, staticY float64) {
	s := b.Style
	inset := &s.Inset
	marginsAcross, marginsDown := b.margins(in)
	room := space{in.width - inset[style.Left].Of(in.width) - inset[style.Right].Of(in.width), in.height}
	width := b.widthIn(in, false)
	if !s.Width.Set {
		width = b.widthIn(room, !inset[style.Left].Set || !inset[style.Right].Set)
	}
	height := b.givenHeight(width, in)
	roomDown := in.height - inset[style.Top].Of(in.height) - inset[style.Bottom].Of(in.height)
	if height < 0 && inset[style.Top].Set && inset[style.Bottom].Set {
		height = b.limitHeight(max(0, roomDown-marginsDown), in)
	}
	b.sizeTo(width, height, in)
	b.moveTo(
		b.offsetOn(style.Left, style.Right, in.width, staticX, width+marginsAcross)+b.margin(style.Left, in),
		b.offsetOn(style.Top, style.Bottom, in.height, staticY, b.area.height()+marginsDown)+b.margin(style.Top, in),
	)
}

// offsetOn returns where a positioned box of the given outer size starts on one axis.
func (b *Box) offsetOn(start, end int, room, static, size float64) float64 {
	s := b.Style
	near, far := s.Inset[start].Of(room), room-s.Inset[end].Of(room)-size
	switch {
	case s.Inset[start].Set && s.Inset[end].Set && !s.Margin[start].Set && !s.Margin[end].Set:
		return (near + far) / 2
	case s.Inset[start].Set:
		return near
	case s.Inset[end].Set:
		return far
	}
	return static
}
