package office

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// sheetStyles are a workbook's styles.
type sheetStyles struct {
	palette
	cells       []cellStyle
	conditional []*xmltree.Element
	indexed     []*xmltree.Element // the workbook's own numbered colours, if it has any
}

type cellStyle struct {
	look      look
	format    numberFormat
	alignment *xmltree.Element
}

func sheetStylesOf(root, theme *xmltree.Element) sheetStyles {
	list := func(group, name string) []*xmltree.Element { return slices.Collect(root.Child(group).Each(name)) }
	s := sheetStyles{palette: palette{theme: theme}, conditional: list("x:dxfs", "x:dxf"), indexed: slices.Collect(root.At("x:colors", "x:indexedColors").Each("x:rgbColor"))}
	fonts, fills := list("x:fonts", "x:font"), list("x:fills", "x:fill")
	formats := map[string]numberFormat{}
	for id, code := range builtInFormats {
		formats[id] = parseFormat(code)
	}
	for _, format := range list("x:numFmts", "x:numFmt") {
		formats[format.Attr("numFmtId")] = parseFormat(format.Attr("formatCode"))
	}
	for _, xf := range list("x:cellXfs", "x:xf") {
		l := s.fontLook(nth(fonts, xf.Number("fontId", 0)), look{color: black, isColored: true})
		s.cells = append(s.cells, cellStyle{l.on(s.fillOf(nth(fills, xf.Number("fillId", 0)))), formats[xf.Attr("numFmtId")], xf.Child("x:alignment")})
	}
	return s
}

func nth[T any](list []T, index float64) (found T) {
	if index >= 0 && int(index) < len(list) {
		return list[int(index)]
	}
	return found
}

func (s *sheetStyles) styleAt(index int) cellStyle { return nth(s.cells, float64(index)) }

func (s *sheetStyles) fontLook(font *xmltree.Element, l look) look {
	if font == nil {
		return l
	}
	isSet := func(name string) bool { return font.Child(name) != nil && !isOff(font.Child(name).Attr("val")) }
	l = l.inFont(font.Child("x:name", "x:rFont").Attr("val"))
	l.code = false // a sheet's font says nothing of what its cells are
	l.bold, l.italic, l.struck = isSet("x:b"), isSet("x:i"), isSet("x:strike")
	alignment := font.Child("x:vertAlign").Attr("val")
	l.raised, l.lowered = alignment == "superscript", alignment == "subscript"
	l.size = max(0.1, font.Child("x:sz").Number("val", cmp.Or(l.size, ordinarySize)))
	if color, found := s.colorOf(font.Child("x:color")); found {
		l.color, l.isColored = color, true
	}
	return l
}

func (s *sheetStyles) fillOf(fill *xmltree.Element) page.Color {
	var colors []page.Color
	pattern := fill.Child("x:patternFill")
	holders := []*xmltree.Element{pattern.Child("x:fgColor")}
	for stop := range fill.Child("x:gradientFill").Each("x:stop") {
		holders = append(holders, stop.Child("x:color"))
	}
	for _, holder := range holders {
		if color, found := s.colorOf(holder); found {
			colors = append(colors, color)
		}
	}
	switch pattern.Attr("patternType") {
	case "solid":
	case "", "none":
		if pattern != nil {
			return page.Color{}
		}
	default: // hatching
		return meanOf(colors).Faded(0.25)
	}
	return meanOf(colors)
}

var (
	themeOrder = strings.Fields("lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink")
	// numberedColors ends with the system's colours for text and for a window.
	numberedColors = strings.Fields("000 fff f00 0f0 00f ff0 f0f 0ff 000 fff f00 0f0 00f ff0 f0f 0ff 800000 008000 000080 808000 800080 008080 c0c0c0 808080 " +
		"99f 936 ffc cff 606 ff8080 06c ccf 000080 f0f ff0 0ff 800080 800000 008080 00f 0cf cff cfc ff9 9cf f9c c9f fc9 " +
		"36f 3cc 9c0 fc0 f90 f60 669 969696 036 396 030 330 930 936 339 333 000 fff")
)

func (s *sheetStyles) colorOf(e *xmltree.Element) (page.Color, bool) {
	index := e.Number("indexed", -1)
	digits := cmp.Or(e.Attr("rgb"), nth(s.indexed, index).Attr("rgb"), nth(numberedColors, index))
	color, found := s.named(nth(themeOrder, e.Number("theme", -1)))
	if !found {
		color, found = parseColor(digits[max(0, len(digits)-6):]) // Excel ignores the alpha
	}
	return tinted(color, e.Number("tint", 0)), found
}

// hidingRule is a conditional format that could hide a cell. Conditions are not evaluated, so it is taken to apply.
type hidingRule struct {
	area        area
	ink, fill   page.Color
	hidesAlways bool
}

type hidingRules []hidingRule

func (s *sheetStyles) hidingRules(root *xmltree.Element) (rules hidingRules) {
	const most = 2000
	for group := range root.Each("x:conditionalFormatting") {
		for rule := range group.Each("x:cfRule") {
			change := nth(s.conditional, rule.Number("dxfId", -1))
			r := hidingRule{hidesAlways: parseFormat(change.Child("x:numFmt").Attr("formatCode")).textLook(look{}).unseen != page.Undecided}
			r.ink, _ = s.colorOf(change.At("x:font", "x:color"))
			r.fill, _ = s.colorOf(change.At("x:fill", "x:patternFill", "x:bgColor"))
			if !r.hidesAlways && (r.ink.A+r.fill.A == 0 || r.ink.A*r.fill.A > 0 && page.Contrast(r.ink, r.fill) >= page.MinContrast) {
				continue
			}
			for name := range strings.FieldsSeq(group.Attr("sqref")) {
				if r.area = areaOf(name); len(rules) == most {
					return hidingRules{{area: areaOf(""), hidesAlways: true}}
				}
				rules = append(rules, r)
			}
		}
	}
	return rules
}

// hide reports whether a rule could hide a cell's words. Numbers stay, since sheets often blank their zeros so.
func (rules hidingRules) hide(at place, runs []styledText) bool {
	for i := range rules {
		for j := 0; rules[i].area.holds(at) && j < len(runs); j++ {
			l := runs[j].look.on(rules[i].fill)
			if rules[i].ink.A > 0 {
				l.color, l.isColored = rules[i].ink, true
			}
			if (rules[i].hidesAlways || !l.isLegible()) && strings.Trim(runs[j].text, "0123456789.,-%$€£() ") != "" {
				return true
			}
		}
	}
	return false
}
