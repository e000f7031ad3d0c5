package sight

import (
	"math"
	"strings"
)

// set takes in one of the values that js/properties.js reads. Each of its
// helpers reports whether it knew the property.
func (l *computedStyle) set(name, value string) {
	if unmodelled, ok := strings.CutPrefix(name, "?"); ok {
		l.setUnmodelled(unmodelled, value)
	} else if !l.setText(name, value) && !l.setBox(name, value) && !l.setBackground(name, value) {
		l.setEffect(name, value)
	}
}

func (l *computedStyle) setText(name, value string) bool {
	switch name {
	case "-webkit-text-fill-color":
		l.ink = parseColor(value)
	case "visited-colors":
		l.otherInks = colorsIn(value)
	case "font-family":
		l.family = value
	case "font-size":
		l.fontSize = pixels(value)
	case "font-weight":
		l.weight = number(value)
	case "font-style":
		l.italic = value != "normal"
	case "line-height":
		if l.lineHeight = spacing(value); value == "0px" {
			l.lineHeight = math.SmallestNonzeroFloat32
		}
	case "letter-spacing":
		l.letterSpacing = spacing(value)
	case "word-spacing":
		l.wordSpacing = spacing(value)
	case "text-indent":
		l.indent = pixels(value)
	case "white-space-collapse":
		l.spaces = value
	case "visibility":
		l.invisible, l.collapsed = value != "visible", value == "collapse"
	case "direction":
		l.rightToLeft = value == "rtl"
	case "unicode-bidi":
		l.overridesBidi, l.findsDirection = strings.HasSuffix(value, "override"), value == "plaintext"
	case "-webkit-text-security":
		l.disguised = value != "none"
	case "text-shadow":
		l.textShadow = unlessNone(value)
	case "text-decoration-line":
		l.struck = strings.Contains(value, "line-through")
	case "text-decoration-thickness":
		l.thickLine = max(l.thickLine, spacing(value))
	case "text-underline-offset":
		l.farLine = max(l.farLine, math.Abs(spacing(value)))
	case "list-style-type":
		l.listStyle = value
	case "vertical-align":
		l.verticalAlign = value
	case "content":
		if l.content = value; value == "normal" || value == "none" {
			l.content = ""
		}
	default:
		return false
	}
	return true
}

func (l *computedStyle) setBox(name, value string) bool {
	switch name {
	case "display":
		l.display = value
	case "position":
		l.position = value
	case "inset":
		l.inset = parseSides(value)
	case "margin":
		l.margin = parseSides(strings.ReplaceAll(value, "auto", "0px"))
	case "padding":
		l.padding = parseSides(value)
	case "border-width":
		l.border = parseSides(value)
	case "border-radius":
		l.corners = parseCorners(value)
	case "z-index":
		l.zIndex = number(value)
	case "float":
		l.floats = value != "none"
	case "overflow-x":
		l.overflow[x] = strings.TrimPrefix(value, "visible")
	case "overflow-y":
		l.overflow[y] = strings.TrimPrefix(value, "visible")
	case "text-overflow":
		l.ellipsis = value != "clip"
	case "-webkit-line-clamp":
		if value != "none" {
			l.mostLines, l.clamped = number(value), true
		}
	case "column-count", "column-width":
		l.inColumns = l.inColumns || value != "auto"
	case "align-content":
		l.alignsContent = value != "normal"
	case "clip":
		if edges := arguments(value); len(edges) == 4 {
			l.clip = edges
		}
	case "box-shadow":
		l.shadows = unlessNone(value)
	case "outline-style":
		l.outlined = value != "none"
	case "outline-width":
		l.outlineWidth = pixels(value)
	case "outline-offset":
		l.outlineOffset = pixels(value)
	default:
		return false
	}
	return true
}

func (l *computedStyle) setEffect(name, value string) {
	switch name {
	case "opacity":
		l.opacity = number(value)
	case "transform", "scale", "rotate", "translate":
		l.transformBy(name, value)
	case "zoom":
		if zoom, ok := parseTransform(name, value); ok && !l.inSVG {
			l.transform = l.transform.times(zoom)
		}
	case "svg-matrix":
		l.transform, _ = parseTransform(name, value)
		l.inSVG = true
	case "contain":
		l.containment += unlessNone(value)
	case "content-visibility":
		if value != "visible" {
			l.containment += " content"
		}
		l.skipsContents = value == "hidden"
	case "order":
		l.reordered = value != "0"
	case "isolation":
		l.isolated = value == "isolate"
	case "will-change":
		l.willChange = strings.TrimPrefix(value, "auto")
		l.mayStack = l.mayStack || l.willChange != ""
	case "view-transition-name":
		l.mayStack = l.mayStack || value != "none"
	case "container-type":
		l.mayStack = l.mayStack || value != "normal"
		l.scrollDriven = l.scrollDriven || strings.Contains(value, "scroll-state")
	}
}

func (l *computedStyle) transformBy(property, value string) {
	if value == "none" || l.inSVG && l.display != "block" {
		return
	}
	if l.display == "inline" || l.display == "contents" {
		// It applies only to replaced elements, whose own boxes are measured.
		l.mayStack = true
		return
	}
	l.transformed = true
	if l.inSVG || property == "translate" && strings.Count(value, " ") < 2 {
		return
	}
	m, flat := parseTransform(property, value)
	if !flat {
		l.warped, l.doubtful = true, true
		return
	}
	l.transform = l.transform.times(m)
}

// setUnmodelled sends the element's text to the pixel check, and allows for
// whatever else the property could paint.
func (l *computedStyle) setUnmodelled(name, value string) {
	l.mayStack = l.mayStack || name != "ended" // an animation that is over makes no stacking context
	switch name {
	case "animated", "ended":
		return // it is at rest, and its values were read
	case "fleeting":
		l.fleeting = true
	case "fleeting::before", "fleeting::after":
		l.fleetingParts = append(l.fleetingParts, strings.TrimPrefix(name, "fleeting"))
		return
	case "unscrollable":
		l.unscrollable = true
		return
	case "scroll-driven":
		l.scrollDriven = true
	case "element", "border-image-source", "column-rule-style", "row-rule-style":
		l.paintsUnknown = true
	case "backdrop-filter":
		l.filtersBackdrop, l.holdsFixed, l.isolated = true, true, true
		return // its own text is drawn afterwards
	case "clip-path":
		if value == "inset(0px)" && l.canContain() {
			l.clipsToBox, l.inClipPath, l.isolated = true, true, true
			return
		}
	case "filter":
		l.holdsFixed = true
		l.inkSpread += spread(value)
		l.paintsAnywhere = strings.Contains(value, "url(")
	case "-webkit-box-reflect", "border-image-outset":
		l.paintsAnywhere = true
	case "-webkit-text-stroke-width":
		l.inkSpread += spread(value)
	case "perspective", "transform-style", "offset-path":
		l.holdsFixed, l.warped = true, true
	case "font-size-adjust", "text-fit", "initial-letter":
		l.warped = true
	case "writing-mode":
		l.sideways = true
	case "first-line":
		l.lineFamilies, l.paintsUnknown = value, true
	}
	l.doubtful = true
}

func unlessNone(value string) string {
	if value == "none" {
		return ""
	}
	return value
}
