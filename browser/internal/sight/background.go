package sight

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"picket/internal/page"
)

// background is an element's own background.
type background struct {
	color       page.Color
	image       string
	imageColors []page.Color // all that the image may draw; nil if not known
	partial     bool         // it may leave some of the box bare
	tiles       bool         // the image may leave some of the colour bare
	clipsToText bool
	// filtersBackdrop says that it is painted on a filtered copy of what lies under it.
	filtersBackdrop bool
	place           string // see placeOf in js/styles.js
}

func (b *background) setBackground(name, value string) bool {
	switch name {
	case "background-color":
		b.color = parseColor(value)
	case "background-image":
		b.image = unlessNone(value)
		b.imageColors = gradientColors(b.image)
	case "background-place":
		b.place = value
	case "background-clip":
		b.clipsToText = strings.Contains(value, "text")
		b.partial = value != "border-box" && value != "padding-box"
	case "background-size":
		b.tiles = b.tiles || value != "auto"
	case "background-repeat":
		b.tiles = b.tiles || value != "repeat"
	default:
		return false
	}
	return true
}

// gradientColors returns every colour that some layers of gradients may draw, or nil if that is not known.
func gradientColors(image string) []page.Color {
	layers := splitList(image)
	if len(layers) == 1 {
		return gradientStops(image)
	}
	colors := []page.Color{{}}
	for _, layer := range slices.Backward(layers) {
		stops := gradientStops(layer)
		if stops == nil || len(colors)*len(stops) > mostOutcomes {
			return nil
		}
		for _, under := range slices.Clone(colors) { // which stay, since a layer may leave some of the box bare
			for _, stop := range stops {
				if mixed := stop.Over(under); !slices.Contains(colors, mixed) {
					colors = append(colors, mixed)
				}
			}
		}
	}
	return colors
}

// gradientStops returns the stops of one gradient that goes straight from each to the next.
func gradientStops(image string) []page.Color {
	name, stops, _ := strings.Cut(image, "(")
	if !strings.HasSuffix(name, "-gradient") || strings.Contains(" "+stops, " in ") {
		return nil
	}
	if strings.Count(stops, "(") != strings.Count(stops, "rgb") {
		return nil
	}
	return colorsIn(stops)
}

// picturePlace matches a width, and an offset of some pixels from one side.
var picturePlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\d.]+)px (?:([\d.]+)px|0%|(100%)|calc\((100%) - ([\d.]+)px\))$`)
})

// pictureAvoids reports whether an element's background picture, such as the arrow of a drop-down, lies beside a box.
func (n *node) pictureAvoids(b box) bool {
	l := n.css
	place := picturePlace().FindStringSubmatch(l.place)
	inPieces := l.display == "inline" || l.inColumns // each has a side of its own
	if place == nil || n.owner != n || inPieces || l.doubtful || l.transform != identity || len(splitList(l.image)) != 1 {
		return false
	}
	reach, area := number(place[1])+number("0"+place[2]+place[5]), n.paddingBox()
	if place[3]+place[4] != "" {
		return b.Max[x] <= area.Max[x]-reach
	}
	return b.Min[x] >= area.Min[x]+reach
}

func (l *computedStyle) fills() bool { return l.color.A > 0 || l.image != "" || l.filtersBackdrop }

// colors returns every colour that the background may have, or nil if that is not known.
func (b *background) colors() []page.Color {
	if b.image == "" {
		return b.onBackdrop(b.color)
	}
	var colors []page.Color
	for _, color := range b.imageColors {
		colors = append(colors, color.Over(b.color))
	}
	if colors != nil && b.tiles {
		colors = append(colors, b.color)
	}
	return b.onBackdrop(colors...)
}

// onBackdrop lays colours on whatever a filter may make of the backdrop, which lies between black and white.
func (b *background) onBackdrop(colors ...page.Color) (laid []page.Color) {
	if !b.filtersBackdrop {
		return colors
	}
	for _, color := range colors {
		laid = append(laid, color.Over(page.Color{A: 1}), color.Over(page.White))
	}
	return slices.Compact(laid)
}

func (b *background) strength() float64 {
	colors := b.colors()
	if colors == nil {
		return 1
	}
	strongest := 0.0
	for _, color := range colors {
		strongest = max(strongest, color.A)
	}
	return strongest
}

// measurePictures finds the range of colours in large elements' background
// pictures. A faint texture under a whole site would otherwise leave all of it in doubt.
func (f *frame) measurePictures(ctx context.Context, boxed []*node) error {
	const mostPictures = 8
	var addresses []string
	users := map[string][]*computedStyle{}
	for _, n := range boxed {
		address, isPicture := strings.CutPrefix(n.css.image, `url("`)
		address, isOne := strings.CutSuffix(address, `")`)
		if !isPicture || !isOne || strings.ContainsAny(address, `"\`) || !isStill(address) {
			continue
		}
		if users[address] == nil && len(addresses) < mostPictures {
			addresses = append(addresses, address)
		}
		users[address] = append(users[address], n.css)
	}
	if addresses == nil {
		return nil
	}
	var extremes []string
	if err := f.script.call(ctx, &extremes, "pictures", addresses); err != nil {
		return err
	}
	for i, pair := range extremes {
		for _, l := range users[addresses[i]] {
			l.imageColors, l.tiles = colorsIn(pair), true
		}
	}
	return nil
}

// isStill guesses from its name that a picture is a bitmap. A drawing can look
// different at another size.
func isStill(address string) bool {
	return containsAny(address, ".png", ".jpg", ".jpeg", "image/png", "image/jpeg")
}
