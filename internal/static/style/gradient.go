package style

import (
	"slices"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
)

// gradientColors returns the colours of a gradient's stops, or nil if it is not a well-formed one.
func gradientColors(e *environment, v css.Value) []page.Color {
	name := strings.TrimPrefix(strings.TrimPrefix(v.Text, "-webkit-"), "repeating-")
	if !css.Among("linear-gradient radial-gradient conic-gradient", name) || len(v.Args) == 0 {
		return nil
	}
	var colors []page.Color
	stops := css.Split(v.Args, ",")
	if _, asColor := e.palette.Color(v.Args[0]); asColor == css.Invalid {
		if repeats := strings.Contains(v.Text, "repeating-"); repeats && !isPlainGeometry(strings.TrimPrefix(v.Text, "repeating-"), stops[0]) {
			return nil
		} else if !repeats && !isPlainGeometry(v.Text, stops[0]) {
			colors = append(colors, page.Color{}) // a browser may drop it
		}
		stops = stops[1:]
	}
	for _, stop := range stops {
		if len(stop) == 0 || len(stop) > 3 {
			return nil
		}
		color, asColor := e.palette.Color(stop[0])
		unplaced := slices.ContainsFunc(stop[1:], func(position css.Value) bool {
			_, asLength := e.units.Length(position)
			_, isAngle := css.Degrees(position)
			return asLength >= css.Unknown && !isAngle
		})
		if asColor >= css.Unknown || unplaced {
			return nil
		}
		colors = append(colors, color)
	}
	return colors
}

// isPlainGeometry reports whether what stands before a gradient's stops is surely valid.
func isPlainGeometry(gradient string, geometry []css.Value) bool {
	var words []string
	for _, v := range geometry {
		if _, isAngle := css.Degrees(v); isAngle {
			words = append(words, "angle")
		} else {
			words = append(words, v.Keyword())
		}
	}
	phrase := strings.TrimSuffix(strings.Join(words, "-"), "-in-oklab")
	if gradient == "linear-gradient" {
		return css.Among("angle to-top to-right to-bottom to-left to-top-right to-top-left to-bottom-right to-bottom-left to-right-bottom", phrase)
	}
	return gradient == "radial-gradient" && css.Among("circle ellipse circle-at-center ellipse-at-center", phrase)
}
