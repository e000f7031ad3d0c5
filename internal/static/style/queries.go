package style

import (
	"math"
	"slices"

	"picket/internal/page"
	"picket/internal/static/css"
)

// Doubtful reports whether a value that could not be read may hide the element's whole subtree.
func (c *Computed) Doubtful() bool { return c.unsure.intersects(registry().own) }

// TextDoubtful reports whether one may hide the text directly inside it.
func (c *Computed) TextDoubtful() bool {
	return c.unsure != longhandSet{} || c.Family.Doubtful || c.BidiForced && c.RightToLeft
}

// OutOfFlow reports whether the box takes no room among its siblings.
func (c *Computed) OutOfFlow() bool { return c.Position >= Absolute }

// IsInline reports whether the element's children join the lines of its parent.
func (c *Computed) IsInline() bool { return c.Display.Flow <= Contents }

// Transformation returns all the transforms of the box as one.
func (c *Computed) Transformation() Transform {
	if !c.Translate.Set && !c.Rotate.Set && !c.Scale.Set {
		return c.Transform
	}
	return c.Translate.Then(c.Rotate).Then(c.Scale).Then(c.Transform)
}

// Border returns the drawn width of one side's border.
func (c *Computed) Border(side int) float64 {
	if c.BorderDrawn[side] {
		return c.BorderWidth[side]
	}
	return 0
}

// Leading returns the height of a line in pixels.
func (c *Computed) Leading() float64 { return c.LineHeight.Pixels + c.LineHeight.Factor*c.FontSize }

// inheritedReading returns the style of a plain inline element inside c.
func (c *Computed) inheritedReading() page.Style {
	return page.Style{
		KeepsSpaces: c.Spaces == KeepsSpaces,
		KeepsLines:  c.Spaces != Collapses,
		Monospace:   c.Family.Monospace,
		Bold:        c.Bold,
		Italic:      c.Italic,
		Numbering:   c.Numbering,
		FontSize:    float32(c.FontSize),
	}
}

// Reading reduces c to what changes how text reads.
func (c *Computed) Reading() page.Style {
	reading := c.inheritedReading()
	reading.Display, reading.Struck = page.Block, c.Struck
	reading.Pinned = c.Position == Fixed || c.Position == Sticky
	reading.Floats = c.Position == Absolute || c.Float != 0 && !c.IsItem
	reading.Row = c.Display.Flow == TableRow || c.Display.Flow == Flex && !c.Flex.Column || c.Display.Flow == Grid && c.Grid.Columns.Count > 1
	switch {
	case c.Display.Flow == None:
		reading.Display = page.None
	case c.IsInline():
		reading.Display = page.Inline
	case c.Display.InLine:
		reading.Display = page.InlineBox
	default:
		return reading
	}
	const gap, lift, column = 2, 0.15, 3 // pixels; ems; ems
	reading.Spaced = max(c.Margin[Left].Pixels+c.Padding[Left].Pixels, c.Margin[Right].Pixels+c.Padding[Right].Pixels) >= gap
	if c.Display.InLine && max(c.Width.Of(page.WindowWidth), c.MinWidth.Of(page.WindowWidth)) >= column*c.FontSize {
		reading.Spaced = true
	}
	direction := float64(c.Baseline)
	if rise := c.Inset[Bottom].Pixels - c.Inset[Top].Pixels; c.Position == Relative && math.Abs(rise) > lift*c.FontSize {
		direction = rise
	}
	reading.Raised, reading.Lowered = direction > 0, direction < 0
	return reading
}

func (c *Computed) unsureOf(names ...string) bool {
	return c.unsure != longhandSet{} && slices.ContainsFunc(names, func(name string) bool {
		return c.unsure.has(registry().byName[name].longhands[0])
	})
}

// PaintsUnknown reports whether the box paints something whose colours could not be read.
func (c *Computed) PaintsUnknown() bool {
	return c.unsureOf("background-color", "background-image", "backdrop-filter", "border-image-source", "border-image-slice", "box-shadow") ||
		c.unsureOf("filter", "mix-blend-mode", "opacity") && (c.Background.Color.A > 0 || c.Background.Images != nil)
}

// SizeUnknown reports on which axes a positioned box may be of any size, as when it spans an anchor.
func (c *Computed) SizeUnknown() (across, down bool) {
	if c.unsure == (longhandSet{}) || !c.OutOfFlow() || c.unsureOf("position") {
		return false, false
	}
	spans := func(start, end int) bool {
		from, to := c.unsureOf(sideNames[start][0]), c.unsureOf(sideNames[end][0])
		return from && (to || c.Inset[end].Set) || to && c.Inset[start].Set
	}
	placed := c.unsureOf("position-area")
	return !c.Width.Set && (placed || c.unsureOf("width") || spans(Left, Right)),
		!c.Height.Set && (placed || c.unsureOf("height") || spans(Top, Bottom))
}

// FillsContainer reports whether a positioned box is just the size of its containing block.
func (c *Computed) FillsContainer() bool {
	fills := func(start, end int, size, limit Size) bool {
		isZero := func(side int) bool { return c.Inset[side] == Size{Set: true} && c.Margin[side].Length == css.Length{} }
		return isZero(start) && !limit.Set && (size.Length == css.Length{Percent: 100} || !size.Set && isZero(end))
	}
	return fills(Left, Right, c.Width, c.MaxWidth) && fills(Top, Bottom, c.Height, c.MaxHeight) &&
		!c.Transformation().Set && c.LargestRadius().Percent == 0 && c.Zoom == 1
}

// StrayUnderline reports whether a thick underline may lie over another line.
func (c *Computed) StrayUnderline() bool {
	return c.unsureOf("text-decoration-thickness") && c.unsureOf("text-underline-offset")
}

// Realigns reports whether the box, or what is in it, is aligned by a property of its own, or by its direction.
func (c *Computed) Realigns() bool { return c.Aligned != [alignKinds]bool{} || c.RightToLeft }

// SidewaysAlignment returns the largest share of spare width that the box may put before its content.
func (c *Computed) SidewaysAlignment() float64 {
	switch {
	case c.RightToLeft || c.Aligned[justifyItems] || c.Aligned[alignLines] || c.Display.Flow == Flex && c.Flex.Reversed && !c.Flex.Column:
		return 1
	case c.Display.Flow == Flex && c.Flex.Column:
		return c.Flex.Align
	case c.Display.Flow == Flex:
		return c.Flex.Justify
	case c.Display.Flow == Grid:
		return max(c.Flex.Justify, c.Flex.Align)
	}
	return 0
}

// LargestRadius returns the radius of the roundest corner.
func (c *Computed) LargestRadius() css.Length {
	largest := c.Radius
	for _, corner := range c.Corners {
		largest = css.Length{Pixels: max(largest.Pixels, corner.Pixels), Percent: max(largest.Percent, corner.Percent)}
	}
	return largest
}

// Adrift reports whether the box may be anywhere, such as at an anchor or along a path.
func (c *Computed) Adrift() bool {
	for side, names := range sideNames {
		if c.OutOfFlow() && !c.Inset[side].Set && c.unsureOf(names[0]) && !c.unsureOf("position") {
			return true
		}
	}
	return c.unsureOf("position-area", "offset-path", "-webkit-box-reflect")
}

// Turned reports whether the box may be rotated, or transformed in a way that is not modelled.
func (c *Computed) Turned() bool { return c.unsureOf("transform", "rotate", "scale") }
