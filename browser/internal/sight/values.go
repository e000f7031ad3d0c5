package sight

import (
	"math"
	"strconv"
	"strings"

	"picket/internal/page"
)

// These read computed values, which the browser writes in one form only.

// pixels reads a length. Anything else, such as auto or a calc(), is NaN, and
// so fails every comparison that would trust it.
func pixels(value string) float64 {
	return number(strings.TrimSuffix(value, "px"))
}

func number(value string) float64 {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// spacing reads a length where normal means none.
func spacing(value string) float64 {
	if value == "normal" || value == "auto" || value == "from-font" {
		return 0
	}
	return pixels(value)
}

// parseSides reads the one to four lengths of a shorthand such as margin.
func parseSides(value string) sides {
	parts := strings.Fields(value)
	if len(parts) == 0 || len(parts) > 4 || strings.Contains(value, "(") {
		parts = []string{""}
	}
	at := func(indexes [4]int) float64 { return pixels(parts[indexes[len(parts)-1]]) }
	return sides{
		Min: point{at([4]int{0, 1, 1, 3}), at([4]int{0, 0, 0, 0})},
		Max: point{at([4]int{0, 1, 1, 1}), at([4]int{0, 0, 2, 2})},
	}
}

// arguments reads the numbers or lengths in a value such as matrix(…) or rect(…).
func arguments(value string) []float64 {
	_, list, _ := strings.Cut(value, "(")
	list, _, _ = strings.Cut(list, ")")
	var numbers []float64
	for argument := range strings.SplitSeq(list, ",") {
		numbers = append(numbers, pixels(strings.TrimSpace(argument)))
	}
	return numbers
}

// parseColor reads rgb() or rgba().
func parseColor(value string) page.Color {
	parts := append(arguments(value), 1)
	if len(parts) < 4 {
		return page.Color{}
	}
	return page.Color{R: parts[0] / 255, G: parts[1] / 255, B: parts[2] / 255, A: parts[3]}
}

// colorsIn finds every rgb() and rgba() in a value.
func colorsIn(value string) []page.Color {
	var colors []page.Color
	for _, part := range strings.Split(value, "rgb")[1:] {
		colors = append(colors, parseColor(part))
	}
	return colors
}

// lengthsIn finds every length in pixels in a value.
func lengthsIn(value string) []float64 {
	var lengths []float64
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ,()/", r) }) {
		if length := pixels(word); strings.HasSuffix(word, "px") && !math.IsNaN(length) {
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// spread is a bound on how far from its box a shadow or a filter paints.
func spread(value string) float64 {
	total := 0.0
	for _, length := range lengthsIn(value) {
		total += 2 * math.Abs(length)
	}
	return total
}

// splitList splits a value at the commas that are outside brackets.
func splitList(value string) []string {
	var items []string
	depth, start := 0, 0
	for i, c := range value {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(value[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(value[start:]))
}

// parseTransform reads transform, scale, rotate or zoom. It reports false for
// anything three-dimensional.
func parseTransform(property, value string) (matrix, bool) {
	parts := strings.Fields(value)
	switch {
	case strings.HasPrefix(value, "matrix("):
		if m := arguments(value); len(m) == 6 {
			return matrix(m[:4]), true
		}
	case property == "rotate" && len(parts) == 1:
		sin, cos := math.Sincos(number(strings.TrimSuffix(value, "deg")) * math.Pi / 180)
		return matrix{cos, sin, -sin, cos}, !math.IsNaN(sin)
	case (property == "scale" || property == "zoom") && (len(parts) == 1 || len(parts) == 2):
		m := matrix{number(parts[0]), 0, 0, number(parts[len(parts)-1])}
		return m, !math.IsNaN(m[0] + m[3])
	}
	return identity, false
}

// parseContent joins the strings of a content value. It is not exact if there is
// more to the value, such as a counter, a quotation mark or a picture.
func parseContent(value string) (text string, exact bool) {
	var joined strings.Builder
	for value = strings.TrimSpace(value); strings.HasPrefix(value, `"`); value = strings.TrimSpace(value) {
		value = readString(value[1:], &joined)
	}
	return joined.String(), value == "" || value[0] == '/'
}

// readString unescapes a CSS string up to its closing quote, and returns what follows.
func readString(value string, into *strings.Builder) string {
	for {
		stop := strings.IndexAny(value, `"\`)
		if stop < 0 || stop == len(value)-1 || value[stop] == '"' {
			into.WriteString(value[:max(stop, 0)])
			return value[stop+1:]
		}
		into.WriteString(value[:stop])
		value = value[stop+1:]
		digits, rest, _ := strings.Cut(value, " ")
		if code, err := strconv.ParseUint(digits, 16, 21); err == nil {
			into.WriteRune(rune(code))
			value = rest
		} else {
			into.WriteByte(value[0])
			value = value[1:]
		}
	}
}
