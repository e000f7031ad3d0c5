package style

import (
	"strings"

	"picket/internal/static/css"
)

// Containment is what a box keeps to itself.
type Containment struct {
	Width, Height bool // it is sized as if empty
	Paint         bool
	Layout        bool
}

// Skipping is whether a box renders its content.
type Skipping struct {
	SkipsContents bool
	MaySkip       bool // while it is out of view; it also contains its paint
}

func defineBox(t *table) {
	define(t, "display", func(c *Computed) *Display { return &c.Display }, parseDisplay).tolerate()
	define(t, "position", func(c *Computed) *Position { return &c.Position }, keywords(map[string]Position{
		"static": Static, "relative": Relative, "sticky": Sticky, "absolute": Absolute, "fixed": Fixed,
	}, "sticky absolute fixed"))
	define(t, "clear", func(c *Computed) *Sides { return &c.Clears }, keywords(map[string]Sides{
		"none": 0, "left": OnLeft, "right": OnRight, "both": OnLeft | OnRight, "inline-start": OnLeft, "inline-end": OnRight,
	}, "")).tolerate()
	define(t, "float", func(c *Computed) *Sides { return &c.Float }, keywords(map[string]Sides{
		"none": 0, "left": OnLeft, "inline-start": OnLeft, "right": OnRight, "inline-end": OnRight,
	}, "left right inline-start inline-end")).tolerate()
	define(t, "z-index", func(c *Computed) *Level { return &c.ZIndex }, single(parseLevel))
	define(t, "box-sizing -webkit-box-sizing", func(c *Computed) *bool { return &c.BorderBox },
		keywords(map[string]bool{"content-box": false, "border-box": true}, "")).tolerate()
	define(t, "aspect-ratio", func(c *Computed) *float64 { return &c.AspectRatio }, parseRatio)

	size := func(names string, field func(*Computed) *Size) { define(t, names, field, single(parseSize)).tolerate() }
	size("width inline-size -webkit-logical-width", func(c *Computed) *Size { return &c.Width })
	size("height block-size -webkit-logical-height", func(c *Computed) *Size { return &c.Height })
	size("min-width min-inline-size -webkit-min-logical-width", func(c *Computed) *Size { return &c.MinWidth })
	size("min-height min-block-size -webkit-min-logical-height", func(c *Computed) *Size { return &c.MinHeight })
	limit := func(names string, field func(*Computed) *Size) {
		define(t, names, field, single(parseLimit)).tolerate()
	}
	limit("max-width max-inline-size -webkit-max-logical-width", func(c *Computed) *Size { return &c.MaxWidth })
	limit("max-height max-block-size -webkit-max-logical-height", func(c *Computed) *Size { return &c.MaxHeight })
	defineOverflow(t)
}

func defineOverflow(t *table) {
	overflow := keywords(map[string]Overflow{
		"visible": Spills, "auto": Scrolls, "scroll": Scrolls, "overlay": Scrolls, "hidden": Clips, "clip": ClipsOnly,
	}, "hidden clip")
	define(t, "overflow-x overflow-inline", func(c *Computed) *Overflow { return &c.OverflowX }, overflow)
	define(t, "overflow-y overflow-block", func(c *Computed) *Overflow { return &c.OverflowY }, overflow)
	t.shorthand("overflow", "overflow-x overflow-y", expandPair)
	define(t, "contain", func(c *Computed) *Containment { return &c.Contain }, parseContainment)
	define(t, "container-type container", func(c *Computed) *bool { return &c.SizeContainer },
		func(_ *environment, values []css.Value) (bool, css.Reading) {
			sized := css.Contains(values, func(v css.Value) bool { return v.Keyword() == "size" })
			if !sized && !css.Among("normal inline-size scroll-state anchored", values[len(values)-1].Keyword()) {
				return false, css.Invalid
			}
			return sized, css.Rough
		})
	define(t, "content-visibility", func(c *Computed) *Skipping { return &c.Skipping },
		keywords(map[string]Skipping{"visible": {}, "auto": {MaySkip: true}, "hidden": {SkipsContents: true}}, "auto hidden"))
	define(t, "-webkit-line-clamp", func(c *Computed) *int { return &c.LineClamp },
		single(func(e *environment, v css.Value) (int, css.Reading) {
			if lines, ok := e.units.Number(v); ok && lines >= 1 || v.Keyword() == "none" {
				return int(lines), css.Rough
			}
			return 0, css.Unread(v)
		}))
}

var displays = map[string]Display{
	"none": {Flow: None}, "contents": {Flow: Contents}, "inline": {Flow: Inline}, "ruby": {Flow: Inline},
	"ruby-text": {Flow: Inline}, "math": {Flow: Inline}, "block": {Flow: Block}, "flow": {Flow: Block},
	"list-item": {Flow: Block}, "flow-root": {Flow: FlowRoot}, "inline-block": {Flow: FlowRoot, InLine: true},
	"flex": {Flow: Flex}, "-webkit-flex": {Flow: Flex}, "inline-flex": {Flow: Flex, InLine: true}, "-webkit-inline-flex": {Flow: Flex, InLine: true},
	"-webkit-box": {Flow: FlowRoot}, "-webkit-inline-box": {Flow: FlowRoot, InLine: true},
	"grid": {Flow: Grid}, "inline-grid": {Flow: Grid, InLine: true}, "table": {Flow: Table}, "inline-table": {Flow: Table, InLine: true},
	"table-row-group": {Flow: Block}, "table-header-group": {Flow: Block}, "table-footer-group": {Flow: Block},
	"table-caption": {Flow: Block, Caption: true}, "table-row": {Flow: TableRow}, "table-cell": {Flow: TableCell},
	"table-column": {Flow: None, Column: true}, "table-column-group": {Flow: None, Column: true},
}

func parseDisplay(_ *environment, values []css.Value) (Display, css.Reading) {
	if len(values) == 2 {
		return parseTwoPartDisplay(values[0].Keyword(), values[1].Keyword())
	}
	keyword := css.Keyword(values)
	display, known := displays[keyword]
	switch {
	case known:
		return display, exactIf(display.Flow != Grid && !strings.HasSuffix(keyword, "-box") && !css.Among("ruby ruby-text math", keyword))
	case len(values) == 3 || strings.HasSuffix(keyword, "-lanes"):
		return display, css.Unknown
	}
	return display, css.Unread(values...)
}

func parseTwoPartDisplay(outer, inner string) (Display, css.Reading) {
	if css.Among("block inline", inner) {
		outer, inner = inner, outer
	}
	if !css.Among("block inline", outer) || !css.Among("flow flow-root flex grid table list-item math ruby", inner) {
		return Display{}, css.Unknown
	}
	display := Display{Flow: max(Block, displays[inner].Flow), InLine: outer == "inline"}
	if display == (Display{Flow: Block, InLine: true}) {
		display = Display{}
	}
	return display, css.Rough
}

var inlineBlock = Display{Flow: FlowRoot, InLine: true}

// AsControl returns the style of a control, which is a box of its own even
// under display: inline, and never a table or a part of one.
func (c *Computed) AsControl() *Computed {
	if c.Display != (Display{}) && c.Display.Flow < Table {
		return c
	}
	control := *c
	control.Display = Display{Flow: FlowRoot, InLine: c.Display.InLine || c.Display.Flow != Table}
	return &control
}

// blockify makes a block of a box that its position, its writing mode or its parent takes out of the line.
func (c *Computed) blockify(parent *Computed) {
	if c.Display == (Display{}) && c.Vertical != parent.Vertical {
		c.Display = inlineBlock
	}
	inFlexOrGrid := parent.Display.Flow == Flex || parent.Display.Flow == Grid
	if c.Display.Flow == None || c.Display.Flow == Contents || !inFlexOrGrid && !c.OutOfFlow() && c.Float == 0 {
		return
	}
	c.IsItem, c.Display.InLine = inFlexOrGrid, false
	c.InRow = parent.Display.Flow == Flex && !parent.Flex.Column && !c.OutOfFlow()
	if flow := c.Display.Flow; flow <= Block || flow >= TableRow {
		c.Display.Flow = FlowRoot
	}
	if inFlexOrGrid || c.OutOfFlow() {
		c.Float = 0
	}
}

func parseLevel(e *environment, v css.Value) (Level, css.Reading) {
	if v.Keyword() == "auto" {
		return Level{}, css.Exact
	}
	z, ok := e.units.Number(v)
	if !ok || v.Kind == css.Number && strings.ContainsAny(v.Raw, ".eE") {
		return Level{}, css.Unread(v)
	}
	return Level{int(z), true}, exactIf(z >= 0)
}

func parseRatio(e *environment, values []css.Value) (float64, css.Reading) {
	var terms []float64
	for _, v := range values {
		if number, ok := e.units.Number(v); ok {
			terms = append(terms, number)
		} else if v.Keyword() != "auto" && !v.IsDelim("/") {
			return 0, css.Unread(v)
		}
	}
	switch {
	case len(terms) == 1:
		return max(0, terms[0]), css.Rough
	case len(terms) == 2 && terms[1] > 0:
		return max(0, terms[0]/terms[1]), css.Rough
	}
	return 0, css.Exact
}

func parseSize(e *environment, v css.Value) (Size, css.Reading) {
	keyword := strings.TrimPrefix(v.Keyword(), "-webkit-")
	switch {
	case css.Among("auto fit-content max-content min-content fill-available stretch", keyword):
		return Size{}, exactIf(keyword == "auto")
	case v.Number < 0:
		return Size{}, css.Invalid
	}
	length, reading := e.length(v)
	return Size{length, true}, max(reading, exactIf(length.Of(e.units.Window.Width) <= largestPlainSize))
}

func parseLimit(e *environment, v css.Value) (Size, css.Reading) {
	switch v.Keyword() {
	case "none":
		return Size{}, css.Exact
	case "auto":
		return Size{}, css.Invalid
	}
	return parseSize(e, v)
}

func parseContainment(_ *environment, values []css.Value) (Containment, css.Reading) {
	var contain Containment
	for _, v := range values {
		keyword := v.Keyword()
		if !css.Among("none strict content size inline-size layout style paint", keyword) {
			return contain, css.Unread(v)
		}
		contain.Width = contain.Width || css.Among("strict size inline-size", keyword)
		contain.Height = contain.Height || css.Among("strict size", keyword)
		contain.Paint = contain.Paint || css.Among("strict content paint", keyword)
		contain.Layout = contain.Layout || keyword == "layout"
	}
	return contain, css.Rough
}
