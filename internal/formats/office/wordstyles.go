package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

const twipsPerPoint = 20

// cascade is sets of properties, from the one that wins to the one that yields.
type cascade []*xmltree.Element

func (c cascade) get(path ...string) *xmltree.Element {
	for _, properties := range c {
		if found := properties.At(path...); found != nil {
			return found
		}
	}
	return nil
}

// attr returns the first value that is set. An empty path names the sets themselves.
func (c cascade) attr(name string, path ...string) string {
	return c.holder(name, path...).Attr(name)
}

func (c cascade) number(name string, fallback float64, path ...string) float64 {
	return c.holder(name, path...).Number(name, fallback)
}

var pointsPerUnit = map[string]float64{"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}

// length reads one of Word's measures, which may name a unit of its own in place of the usual part of a point.
func (c cascade) length(name string, fallback, partsPerPoint float64, path ...string) float64 {
	text := strings.TrimSpace(c.attr(name, path...))
	cut := max(0, len(text)-len("pt"))
	if amount, err := strconv.ParseFloat(text[:cut], 64); err == nil && pointsPerUnit[text[cut:]] > 0 {
		return amount * pointsPerUnit[text[cut:]] * partsPerPoint
	}
	return c.number(name, fallback, path...)
}

func (c cascade) holder(name string, path ...string) *xmltree.Element {
	for _, properties := range c {
		if found := properties.At(path...); found.Attr(name) != "" {
			return found
		}
	}
	return nil
}

// within returns the cascade of one child of each set.
func (c cascade) within(name string) (inner cascade) {
	for _, properties := range c {
		if child := properties.Child(name); child != nil {
			inner = append(inner, child)
		}
	}
	return inner
}

// isSet reads one of Word's switches, which is on unless it says otherwise.
func (c cascade) isSet(name string) bool {
	found := c.get(name)
	return found != nil && !isOff(found.Attr("w:val"))
}

// wordStyles are a document's named styles.
type wordStyles struct {
	byID     map[string]*xmltree.Element
	usual    map[string]string // the default style of each type
	defaults *xmltree.Element
}

func wordStylesOf(root *xmltree.Element) wordStyles {
	s := wordStyles{map[string]*xmltree.Element{}, map[string]string{}, root.Child("w:docDefaults")}
	for style := range root.Each("w:style") {
		if s.byID[style.Attr("w:styleId")] = style; isOn(style.Attr("w:default")) {
			s.usual[style.Attr("w:type")] = style.Attr("w:styleId")
		}
	}
	return s
}

// chain returns a style and those that it is based on.
func (s wordStyles) chain(reference *xmltree.Element, kind string) (styles cascade) {
	const longest = 50
	style := cmp.Or(s.byID[reference.Attr("w:val")], s.byID[s.usual[kind]])
	for ; style != nil && len(styles) < longest && !slices.Contains(styles, style); style = s.byID[style.Child("w:basedOn").Attr("w:val")] {
		styles = append(styles, style)
	}
	return styles
}

// wordColor reads a colour that may be given outright and by the theme, which wins.
func (p palette) wordColor(e *xmltree.Element, plain, theme, tint, shade string) (page.Color, bool) {
	color, found := p.named(e.Attr(theme))
	if !found {
		return parseColor(e.Attr(plain))
	}
	if amount, err := strconv.ParseUint(e.Attr(tint), 16, 8); err == nil {
		return tinted(color, 1-float64(amount)/255), true
	}
	if amount, err := strconv.ParseUint(e.Attr(shade), 16, 8); err == nil {
		return tinted(color, float64(amount)/255-1), true
	}
	return color, true
}

// shading reads a w:shd, whose pattern lays a share of one colour over another.
func (p palette) shading(e *xmltree.Element) page.Color {
	pattern := e.Attr("w:val")
	if e == nil || pattern == "nil" {
		return page.Color{}
	}
	fill, _ := p.wordColor(e, "w:fill", "w:themeFill", "w:themeFillTint", "w:themeFillShade")
	percent, err := strconv.Atoi(strings.TrimPrefix(strings.Replace(pattern, "solid", "100", 1), "pct"))
	if err != nil {
		return fill
	}
	ink, found := p.wordColor(e, "w:color", "w:themeColor", "w:themeTint", "w:themeShade")
	if !found {
		ink = black
	}
	return ink.Faded(unit(float64(percent) / 100)).Over(fill)
}

// runLook applies the properties of a run to the look of its surroundings.
func (p palette) runLook(properties cascade, l look) look {
	const usualHalfPoints, narrowest, farthest = 20, 25, 500
	l.size = max(0.1, properties.length("w:val", usualHalfPoints, 2, "w:sz")/2)
	if properties.isSet("w:cs") || properties.isSet("w:rtl") {
		l.size = max(0.1, properties.length("w:val", 2*l.size, 2, "w:szCs")/2)
	}
	l.bold, l.italic = properties.isSet("w:b"), properties.isSet("w:i")
	l.struck = properties.isSet("w:strike") || properties.isSet("w:dstrike")
	alignment, shift := properties.attr("w:val", "w:vertAlign"), properties.number("w:val", 0, "w:position")/2
	l.raised, l.lowered = alignment == "superscript" || shift > l.size/4, alignment == "subscript" || shift < -l.size/10
	l = l.inFont(properties.attr("w:ascii", "w:rFonts"))
	if color := properties.get("w:color"); color != nil {
		l.color, l.isColored = p.wordColor(color, "w:val", "w:themeColor", "w:themeTint", "w:themeShade")
	}
	if fill := properties.get("w14:textFill"); fill != nil {
		if color, found := p.named(fill.Find("w14:schemeClr").Attr("w14:val")); found && len(fill.Find("w14:schemeClr").Children) == 0 && fill.Child("w14:solidFill") != nil {
			l.color, l.isColored = color, true
		} else if color, found := parseColor(fill.Find("w14:srgbClr").Attr("w14:val")); found {
			l.color, l.isColored = color, true
		}
		const faint = 90_000 // here alpha is transparency
		hollow := fill.Child("w14:noFill") != nil || fill.Find("w14:alpha").Number("w14:val", 0) > faint
		l = l.hiddenIf(hollow && properties.get("w14:textOutline", "w14:solidFill") == nil, page.NotRendered)
	}
	l = l.on(p.shading(properties.get("w:shd")))
	if highlight, found := parseColor(strings.Replace(properties.attr("w:val", "w:highlight"), "darkYellow", "olive", 1)); found {
		l = l.withInk().on(highlight) // Word suits its automatic colour to shading, but not to a highlight
	}
	squeezed := properties.holder("w:val", "w:w").Share("w:val", 100) < narrowest/100.0 || properties.length("w:val", 0, twipsPerPoint, "w:spacing")/twipsPerPoint < -0.3*l.size
	return l.hiddenIf(properties.isSet("w:vanish"), page.NotRendered).hiddenIf(squeezed, page.TooSmall).hiddenIf(max(shift, -shift) > farthest, page.OffScreen)
}

// numbering counts the items of a document's lists.
type numbering struct {
	lists, kinds map[string]*xmltree.Element
	counts       map[*xmltree.Element]*[listLevels]int // by kind; zero for a level that has not started
	started      map[*xmltree.Element]bool
}

const listLevels = 9

func numberingOf(root *xmltree.Element) numbering {
	n := numbering{map[string]*xmltree.Element{}, map[string]*xmltree.Element{}, map[*xmltree.Element]*[listLevels]int{}, map[*xmltree.Element]bool{}}
	for list := range root.Each("w:num") {
		n.lists[list.Attr("w:numId")] = list
	}
	for kind := range root.Each("w:abstractNum") {
		n.kinds[kind.Attr("w:abstractNumId")] = kind
	}
	return n
}

func atLevel(parent *xmltree.Element, name string, level int) *xmltree.Element {
	for child := range parent.Each(name) {
		if int(child.Number("w:ilvl", 0)) == level {
			return child
		}
	}
	return nil
}

// next counts an item, and returns the definition of its level and its label. The label of a bullet is empty.
func (n numbering) next(id string, level int) (definition *xmltree.Element, label string) {
	list := n.lists[id]
	kind := n.kinds[list.Child("w:abstractNumId").Attr("w:val")]
	definitionAt := func(level int) *xmltree.Element {
		return cmp.Or(atLevel(list, "w:lvlOverride", level).Child("w:lvl"), atLevel(kind, "w:lvl", level))
	}
	if definition = definitionAt(level); definition == nil || definition.Child("w:numFmt").Attr("w:val") == "bullet" {
		return definition, ""
	}
	if n.counts[kind] == nil {
		n.counts[kind] = new([listLevels]int)
	}
	counts, override := n.counts[kind], atLevel(list, "w:lvlOverride", level)
	start := int(cmp.Or(override.Child("w:startOverride"), definition.Child("w:start")).Number("w:val", 1))
	if counts[level] == 0 || override.Child("w:startOverride") != nil && !n.started[override] {
		counts[level] = start
	} else {
		counts[level]++
	}
	n.started[override] = true
	clear(counts[level+1:])
	label = definition.Child("w:lvlText").Attr("w:val")
	for i := range level + 1 {
		format := definitionAt(i).Child("w:numFmt").Attr("w:val")
		if definition.Child("w:isLgl") != nil {
			format = "decimal"
		}
		count := counts[i]
		if count == 0 && i < level {
			count = int(definitionAt(i).Child("w:start").Number("w:val", 1))
		}
		label = strings.Replace(label, "%"+strconv.Itoa(i+1), numberings[format].Spell(count), 1)
	}
	return definition, label
}

var numberings = map[string]page.Numbering{
	"lowerLetter": page.LowerLetters, "upperLetter": page.UpperLetters, "lowerRoman": page.LowerRoman, "upperRoman": page.UpperRoman,
	"alphaLc": page.LowerLetters, "alphaUc": page.UpperLetters, "romanLc": page.LowerRoman, "romanUc": page.UpperRoman,
}
