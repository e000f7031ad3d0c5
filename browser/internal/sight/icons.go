package sight

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"picket/browser/internal/sight/shape"
	"picket/internal/page"
)

// iconHints matches the names that icon sets give each shape, at the end of a class or a file's name.
var iconHints = sync.OnceValue(func() map[shape.Kind]*regexp.Regexp {
	named := func(words string) *regexp.Regexp {
		const variants = `circle|square|mark|lg|small|bold|thick|fill|filled|solid|outline|outlined|border|empty|half|stroke|alt|o|icon`
		return regexp.MustCompile(`(?i)(^|[-_#/ ])(` + words + `)([-_]?(` + variants + `))*(\.\w+)?( |$)`)
	}
	return map[shape.Kind]*regexp.Regexp{
		shape.Tick: named("check|tick|done|yes"), shape.Cross: named("x|times|cross|close|cancel|no"),
		shape.Dash: named("minus|dash"), shape.Star: named("star|grade"),
	}
})

// hintedKind tells what an icon shows by its names.
func (f *figure) hintedKind() shape.Kind {
	hint := f.Hint + " " + strings.TrimSpace(f.ownText())
	for _, kind := range []shape.Kind{shape.Star, shape.Tick, shape.Cross, shape.Dash} {
		if iconHints()[kind].MatchString(hint) {
			return kind
		}
	}
	return ""
}

// markIcons marks the icons that say something: ratings, those with a name, ticks and
// crosses, and whatever else is all that a table's cell holds.
func markIcons(icons []*figure) {
	kinds, rows, hasTicks := kindsOf(icons), map[*node][]*figure{}, false
	for _, icon := range icons {
		hasTicks = hasTicks || kinds[icon] == shape.Tick
		if row := icon.row(); row != nil && kinds[icon].IsStar() {
			rows[row] = append(rows[row], icon)
		}
	}
	looks := map[string]int{}
	for _, icon := range icons {
		name, kind, stars := icon.givenName(), kinds[icon], rows[icon.row()]
		isAlone := icon.fillsCell()
		switch {
		case len(stars) >= fewestStars && kind.IsStar():
			if name = ""; icon == stars[0] {
				name = rating(stars, kinds)
			}
		case icon.inControl && icon.attr("role") != "img":
			name = ""
		case name != "":
		case kind == shape.Tick, kind == shape.Cross && (hasTicks || icon.inItem), kind != "" && isAlone:
			name = string(kind)
		case isAlone:
			if looks[icon.Look] == 0 {
				looks[icon.Look] = len(looks) + 1
			}
			name = fmt.Sprint("shape ", looks[icon.Look])
		}
		if color := colorName(parseColor(icon.Color)); color != "" && name != "" && name != icon.Name && name != icon.Label && len(stars) < fewestStars {
			name = color + " " + name
		}
		if name != "" {
			icon.mark(name, longestIconName)
		}
	}
}

// kindsOf tells what each icon shows: by its outline, or else by its names.
func kindsOf(icons []*figure) map[*figure]shape.Kind {
	kinds, outlines := map[*figure]shape.Kind{}, map[string]shape.Kind{}
	for _, icon := range icons {
		if _, known := outlines[icon.Grid]; !known {
			outlines[icon.Grid] = shape.Of(icon.Grid)
		}
		if kinds[icon] = outlines[icon.Grid]; kinds[icon] == "" {
			kinds[icon] = icon.hintedKind()
		}
	}
	return kinds
}

// givenName is what the page calls an icon or its wrapper, if that is short enough.
func (f *figure) givenName() string {
	switch {
	case f.Name != "" && !f.decorative && utf8.RuneCountInString(f.Name) <= longestIconName:
		return f.Name
	case utf8.RuneCountInString(f.Label) <= longestIconName:
		return f.Label
	}
	return ""
}

const fewestStars, mostStars = 3, 10

// row returns the parent of the like elements among which an icon stands, each perhaps in a wrapper, or nil.
func (f *figure) row() *node {
	for item, depth := f.node, 0; depth < 3 && item.parent != nil; item, depth = item.parent, depth+1 {
		if len(item.parent.children) > 4*mostStars {
			break
		}
		alike, elements := 0, 0
		for _, sibling := range item.parent.children {
			if !sibling.isRun() {
				elements++
				if sibling.style.tag == item.style.tag && !sibling.holdsSeenText() {
					alike++
				}
			}
		}
		if alike >= fewestStars && alike <= mostStars {
			return item.parent
		}
		if elements > 1 {
			break
		}
	}
	return nil
}

// rating counts the stars that are lit. A rating fills from its first star.
func rating(stars []*figure, kinds map[*figure]shape.Kind) string {
	stars = slices.Clone(stars)
	if first, last := stars[0], stars[len(stars)-1]; first.box.Left() > last.box.Left() != first.css.rightToLeft {
		slices.Reverse(stars)
	}
	lit, first := 0.0, stars[0]
	for _, star := range stars {
		hint := strings.ToLower(star.Hint + " " + star.ownText() + " ")
		isHollow := kinds[star] == shape.HollowStar || containsAny(hint, "star-o ", "far ", "regular", "outline", "star_border", "empty")
		switch {
		case strings.Contains(hint, "half"):
			lit += 0.5
		case !isHollow && !isDim(parseColor(star.Color)) && star.Color == first.Color && star.css.faded == first.css.faded && (star.Look == first.Look || star.Grid != ""):
			lit++
		}
	}
	return fmt.Sprintf("%g of %d stars", lit, len(stars))
}

// isDim reports whether a colour is the pale grey of a star that is not lit.
func isDim(c page.Color) bool {
	return c.A > 0 && colorName(c) == "" && brightness(c) > 0.55 && brightness(c) < 0.97
}

// colorName is empty for white, grey and black.
func colorName(c page.Color) string {
	const leastSaturation = 0.2
	high, low := max(c.R, c.G, c.B), min(c.R, c.G, c.B)
	switch middle := low + 0.4*(high-low); {
	case high-low < leastSaturation:
		return ""
	case c.B == high && c.R > middle, c.R == high && c.B > (low+high)/2:
		return "purple"
	case c.B == high:
		return "blue"
	case c.R > middle && c.G > middle && c.R >= 0.9*c.G:
		return "amber"
	case c.G == high:
		return "green"
	}
	return "red"
}
