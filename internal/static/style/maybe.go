package style

import (
	"math"
	"reflect"
	"slices"

	"picket/internal/page"
)

// consider handles a declaration that only a browser could say applies. One
// that cannot hide text is passed over. Any other makes the property unsure, and
// is applied if that makes the box a greater danger to the text around it.
func (c *cascade) consider(d *declaration, value variable) {
	c.style.NeedsLayout, c.style.Conditional = true, true
	before := *c.style
	c.apply(d, value)
	after := c.style
	if reflect.DeepEqual(&before, after) {
		return
	}
	color := registry().byName["color"]
	if d.property == color && !after.unsure.has(color.longhands[0]) && !before.OtherColor.Set {
		before.OtherColor = Paint{after.Color, true}
		*after = before
		return
	}
	if after.Position != before.Position && max(after.Position, before.Position) == Relative {
		after.Position = Relative // offsets, if there are any, are then taken to apply
		return
	}
	if d.property.longhands[0] == registry().byName["transform"].longhands[0] && onlySways(&before, after) {
		*after = before
		return
	}
	vanishes := after.Display.Flow == None && before.Display.Flow != None || after.Hidden && !before.Hidden || after.Opacity < before.Opacity
	appears := after.Display.Flow != None && before.Display.Flow == None || before.Hidden && !after.Hidden || after.Opacity > before.Opacity
	mild := !slices.ContainsFunc(d.property.longhands, func(h *longhand) bool { return !h.mild })
	if mild && !vanishes && !appears && !shrinks(&before, after) && after.unsure.without(before.unsure) == (longhandSet{}) {
		if after.OutOfFlow() { // it may cover text at the larger size
			before.Width, before.Height = larger(before.Width, after.Width), larger(before.Height, after.Height)
		}
		*after = before
		return
	}
	if vanishes {
		*after = before
	}
	c.doubt(d.property)
}

func larger(was, is Size) Size {
	if was.Set && is.Of(page.WindowWidth) > was.Of(page.WindowWidth) {
		return is
	}
	return was
}

// onlySways reports whether a change leaves the box within a few pixels of its place, as a gentle animation does.
func onlySways(before, after *Computed) bool {
	isSlight := func(t Transform) bool {
		return t.Degrees == 0 && t.ScaleX == 1 && t.ScaleY == 1 && t.X.Percent == 0 && t.Y.Percent == 0 &&
			math.Abs(t.X.Pixels) <= HarmlessReach && math.Abs(t.Y.Pixels) <= HarmlessReach
	}
	return after.unsure == before.unsure && isSlight(before.Transform) && isSlight(after.Transform)
}

// shrinks reports whether a change to a mild property took it to a value that can hide text.
func shrinks(before, after *Computed) bool {
	const smallFont, smallBox, smallPull, farPush = 9, 40, -16, 400
	tiny := func(was, is Size) bool { return is != was && is.Set && is.Of(farPush) < smallBox }
	for side := range after.Margin {
		margin, padding := after.Margin[side].Of(farPush), after.Padding[side].Of(farPush)
		changed := after.Margin[side] != before.Margin[side] || after.Padding[side] != before.Padding[side]
		if changed && (margin < smallPull || margin+padding > farPush) {
			return true
		}
	}
	return after.Size.Pixels < min(before.Size.Pixels, smallFont) ||
		after.Leading() < min(before.Leading(), after.FontSize/2) ||
		after.LetterSpacing < min(before.LetterSpacing, -after.FontSize/10) ||
		after.Family.Doubtful && !before.Family.Doubtful ||
		after.Grid.Rows.Squeezed && !before.Grid.Rows.Squeezed || after.Grid.Columns.Squeezed && !before.Grid.Columns.Squeezed ||
		tiny(before.Width, after.Width) || tiny(before.Height, after.Height) ||
		tiny(before.MaxWidth, after.MaxWidth) || tiny(before.MaxHeight, after.MaxHeight)
}
