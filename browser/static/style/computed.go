// Package style runs the cascade. It computes, for each element, the properties
// that decide whether its text can be seen, and records what it could not read.
package style

import (
	"math"
	"slices"

	"picket/browser/static/css"
	"picket/page"
)

// Computed is the style of an element. Elements that match the same rules under
// the same parent style share one, so it must not be changed.
type Computed struct {
	Inherited
	Own

	// NeedsLayout is set if any value applied is not on the list of those that
	// provably leave text where plain flow puts it.
	NeedsLayout bool
	// Conditional is set if it rests on a rule or a value that only a browser can evaluate.
	Conditional bool

	id        uint32
	unsure    longhandSet // properties whose value could not be read
	variables *scope
}

// Inherited holds the properties that pass from an element to its children.
type Inherited struct {
	Color       page.Color
	OtherColor  Paint // a colour that a rule may or may not give instead
	TextFill    Paint
	SVGFill     Paint
	FillOpacity float64
	DarkScheme  bool
	StrokeWidth float64
	Visibility

	FontSize float64 // as drawn
	Size     FontSize
	Family   Family
	Bold     bool
	Italic   bool

	Spaces        Spaces
	NoWrap        bool
	BreaksWords   bool
	LineHeight    LineHeight
	LetterSpacing float64
	WordSpacing   float64
	Indent        css.Length
	TextAlign     float64 // from 0 for left to 1 for right
	RightToLeft   bool
}

// Own holds the properties that are not inherited.
type Own struct {
	Display  Display
	Position Position
	Float    float64 // -1 for left, 1 for right
	ZIndex   Level
	Isolated bool

	IsItem    bool // of a flex or grid container
	WasInline bool // it would sit in a line if it were not positioned

	Inset, Margin       [4]Size
	Padding             [4]Size
	BorderWidth         [4]float64
	BorderDrawn         [4]bool
	Width, Height       Size
	MinWidth, MinHeight Size
	MaxWidth, MaxHeight Size
	BorderBox           bool
	AspectRatio         float64

	OverflowX, OverflowY Overflow
	Contain              Containment
	SizeContainer        bool
	Skipping
	LineClamp      int
	Clip, ClipPath Cut

	Flex FlexStyle
	Grid GridStyle

	Opacity    float64
	Filter     Filter
	Background Background
	Shadows    []Shadow
	Outline    Outline
	Frosted    bool // backdrop-filter changes what lies beneath

	Transform, Translate, Scale Transform
	FarOrigin                   bool
	Zoom                        float64

	Baseline   int // 1 for raised, -1 for lowered
	Struck     bool
	BidiForced bool
	Content    []css.Value
	animation  animation
}

// The indexes of the sides of a box.
const (
	Top = iota
	Right
	Bottom
	Left
)

// Paint is a colour that may be left to the "color" property.
type Paint struct {
	page.Color
	Set bool
}

// Visibility is whether a box is drawn.
type Visibility struct {
	Hidden    bool
	Collapses bool // as a row or a column, it takes its content with it
}

// Size is a length, or auto when it is not Set.
type Size struct {
	css.Length
	Set bool
}

// Level is a z-index, or auto when it is not Set.
type Level struct {
	Z   int
	Set bool
}

// Flow is how a box lays out its children.
type Flow uint8

// The flows.
const (
	Inline Flow = iota
	Contents
	None
	Block
	FlowRoot
	Flex
	Grid
	Table
	TableRow
	TableCell
)

// Display is a flow, and whether a box that has one sits in a line.
type Display struct {
	Flow   Flow
	InLine bool
	Column bool // of a table: it draws no content, but affects the cells
}

// Position is a positioning scheme.
type Position uint8

// The positions.
const (
	Static Position = iota
	Relative
	Sticky
	Absolute
	Fixed
)

// Overflow is what happens to content outside a box.
type Overflow uint8

// The overflows.
const (
	Spills Overflow = iota
	Scrolls
	Clips
)

// Spaces is which white space is kept.
type Spaces uint8

// The treatments of white space.
const (
	Collapses Spaces = iota
	KeepsLines
	KeepsSpaces
)

func initialStyle() *Computed {
	black := page.Color{A: 1}
	zero := Size{Set: true}
	return &Computed{
		Inherited: Inherited{
			Color: black, SVGFill: Paint{black, true}, FillOpacity: 1,
			FontSize: css.DefaultFontSize, Size: FontSize{Pixels: css.DefaultFontSize},
			LineHeight: normalLineHeight,
		},
		Own: Own{
			Margin: [4]Size{zero, zero, zero, zero}, BorderWidth: [4]float64{3, 3, 3, 3},
			Opacity: 1, Zoom: 1, Transform: identity, Translate: identity, Scale: identity,
			Outline: Outline{Width: 3}, animation: animation{count: 1},
		},
	}
}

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

// Border returns the drawn width of one side's border.
func (c *Computed) Border(side int) float64 {
	if c.BorderDrawn[side] {
		return c.BorderWidth[side]
	}
	return 0
}

// Leading returns the height of a line in pixels.
func (c *Computed) Leading() float64 { return c.LineHeight.Pixels + c.LineHeight.Factor*c.FontSize }

// Reading reduces c to what changes how text reads.
func (c *Computed) Reading() page.Style {
	reading := page.Style{
		Display:     page.Block,
		KeepsSpaces: c.Spaces == KeepsSpaces,
		KeepsLines:  c.Spaces != Collapses,
		Monospace:   c.Family.Monospace,
		Bold:        c.Bold,
		Italic:      c.Italic,
		Struck:      c.Struck,
		Pinned:      c.Position == Fixed || c.Position == Sticky,
		Row:         c.Display.Flow == Flex && !c.Flex.Column || c.Display.Flow == Grid && c.Grid.Columns.Count > 1,
		FontSize:    float32(c.FontSize),
	}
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
	const gap, lift = 2, 0.15 // pixels; ems
	reading.Spaced = max(c.Margin[Left].Pixels+c.Padding[Left].Pixels, c.Margin[Right].Pixels+c.Padding[Right].Pixels) >= gap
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
	return c.unsureOf("background-color", "background-image", "backdrop-filter", "border-image", "border-image-slice", "box-shadow") ||
		c.unsureOf("filter", "mix-blend-mode", "opacity") && (c.Background.Color.A > 0 || c.Background.Images != nil)
}

// Adrift reports whether the box may be anywhere, such as at an anchor or along a path.
func (c *Computed) Adrift() bool {
	for side, names := range sideNames {
		if c.OutOfFlow() && !c.Inset[side].Set && c.unsureOf(names[0]) && !c.unsureOf("position") {
			return true
		}
	}
	return c.unsureOf("position-area", "offset-path")
}

// Turned reports whether the box may be rotated, or transformed in a way that is not modelled.
func (c *Computed) Turned() bool { return c.unsureOf("transform", "rotate", "scale") }
