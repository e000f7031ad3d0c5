// Package style runs the cascade. It computes, for each element, the properties
// that decide whether its text can be seen, and records what it could not read.
package style

import (
	"picket/internal/page"
	"picket/internal/static/css"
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
	Color      page.Color
	OtherColor Paint // a colour that a rule may or may not give instead
	TextFill   Paint
	TextStroke Stroke
	TextShadow
	DarkScheme bool
	Visibility

	FontSize float64 // as drawn
	Size     FontSize
	Family   Family
	Bold     bool
	Italic   bool

	Numbering page.Numbering
	MathDepth int // in how many scripts it lies

	Spaces        Spaces
	NoWrap        bool
	BreaksWords   bool
	LineHeight    LineHeight
	LetterSpacing float64
	WordSpacing   float64
	Indent        css.Length
	RightToLeft   bool
	Vertical      bool
}

// Own holds the properties that are not inherited.
type Own struct {
	Display  Display
	Position Position
	Float    Sides
	Clears   Sides
	ZIndex   Level

	IsItem bool // of a flex or grid container
	InRow  bool // that container is a flex row

	Inset, Margin       [4]Size
	Padding             [4]Size
	BorderWidth         [4]float64
	BorderDrawn         [4]bool
	Width, Height       Size
	MinWidth, MinHeight Size
	MaxWidth, MaxHeight Size
	Radius              css.Length    // the largest of any corner
	Corners             [4]css.Length // as set one by one
	BorderBox           bool
	AspectRatio         float64

	OverflowX, OverflowY Overflow
	Contain              Containment
	SizeContainer        bool
	Skipping
	LineClamp      int
	Clip, ClipPath Cut

	Aligned [alignKinds]bool
	Flex    FlexStyle
	Grid    GridStyle

	RowGap, ColumnGap float64

	Opacity           float64
	Filter            Filter
	Background        Background
	Shadows           []Shadow
	Outline           Outline
	BorderImageSpills bool
	Frosted           bool // backdrop-filter changes what lies beneath

	Transform, Translate, Rotate, Scale Transform
	Origin
	Zoom float64

	// These matter only for the stacks and containing blocks that they make.
	WillChange                                 Promise
	Isolated, Perspective, Preserves3D, Offset bool
	Named                                      bool // for a view transition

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

// TextShadow is what matters about the shadows of letters.
type TextShadow struct {
	Halo       Paint   // the colour of one that is sharp enough to read
	CastShadow float64 // how far from the letters they reach
}

// Stroke is the outline of letters.
type Stroke struct {
	Width float64
	Paint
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
	Flow    Flow
	InLine  bool
	Column  bool // of a table: it draws no content, but affects the cells
	Caption bool // of a table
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
	ClipsOnly // as Clips, but the box does not grow to hold its floats
)

// Sides is a set of the sides that a box may float to.
type Sides uint8

// The sides.
const (
	OnLeft Sides = 1 << iota
	OnRight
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
			Color:    black,
			FontSize: css.DefaultFontSize, Size: FontSize{Pixels: css.DefaultFontSize},
			LineHeight: normalLineHeight,
		},
		Own: Own{
			Margin: [4]Size{zero, zero, zero, zero}, BorderWidth: [4]float64{3, 3, 3, 3},
			Opacity: 1, Zoom: 1, Transform: identity, Translate: identity, Rotate: identity, Scale: identity,
			Outline: Outline{Width: 3}, animation: animation{count: 1},
		},
	}
}
