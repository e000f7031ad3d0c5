package sight

import (
	"image"
	"image/color"
	"math"
	"slices"

	"picket/internal/page"
)

// These judge the difference between two screenshots of one word.
const (
	// shortestInk is the least height of letters, in ems. An underline or a sliver is lower.
	shortestInk = 0.3
	// sharpestBlur is the least that ink must change, as a share of its depth, across the edge of a stroke.
	sharpestBlur = 0.42
	// solidInk is the share of its rows, right across a cell, above which ink is a bar, and not letters.
	solidInk = 0.9
	// enoughCells is the share of a word's length in which letters must be found.
	enoughCells = 0.75
	// busiestBackground is the share of its pixels at which a background may have an edge
	// that rivals the ink. Stripes five pixels wide have this many.
	busiestBackground = 0.2
)

// pixelContrast is the floor for one pixel of a letter. Smoothing keeps thin strokes
// from their full colour, and those of small letters even more so.
func pixelContrast(em float64) float64 {
	return 1 + 0.8*(page.MinContrast-1) + 0.5*(page.NeededContrast(em)-page.MinContrast)
}

// bands returns the parts of the window in which the word's letters are, and its neighbours' are not.
func (t target) bands() []image.Rectangle {
	var bands []image.Rectangle
	_, letters := t.count()
	for _, b := range t.now {
		if em := t.em(b); letters > 0 && t.run.css.level() && b.Height() < 1.7*em {
			margin := point{0, max(0, b.Height()/2-0.45*em)}
			b = b.Inset(margin, margin)
		}
		bands = append(bands, pixelsOf(b))
	}
	return bands
}

// em is the size of the word's letters in one of its boxes.
func (t target) em(b box) float64 {
	l := t.run.css
	across := b.Height()
	if !l.level() {
		across = min(across, b.Width())
	}
	if l.warped || l.lineFamilies != "" || l.scrollDriven {
		return across / 1.2
	}
	return min(l.em(), across)
}

func (t target) hasContrast(picture *image.RGBA) bool {
	for _, band := range t.bands() {
		band = band.Intersect(picture.Rect)
		for row := band.Min.Y; row < band.Max.Y; row++ {
			for column := band.Min.X; column < band.Max.X; column++ {
				if distance(picture.RGBAAt(column, row), picture.RGBAAt(band.Min.X, band.Min.Y)) > 4 {
					return true
				}
			}
		}
	}
	return false
}

// keptStill reports whether the word's boxes are the same in two pictures.
func (t target) keptStill(before, again *image.RGBA) bool {
	d := difference{before, again}
	return before == again || !slices.ContainsFunc(t.bands(), func(band image.Rectangle) bool {
		return d.legibleDepth(band.Intersect(before.Rect), pixelContrast(math.Inf(1))) > 0
	})
}

// lostLetters reports whether what went from the word's boxes has the shape of legible letters.
func (t target) lostLetters(before, after *image.RGBA) bool {
	characters, letters := t.count()
	length := 0.0
	for _, b := range t.now {
		length += b.Width()
	}
	d := difference{before, after}
	var cells, inked, solid int
	for i, band := range t.bands() {
		em := t.em(t.now[i])
		share := int(math.Round(float64(characters) * t.now[i].Width() / length))
		for _, cell := range t.cells(band, share) {
			found := d.inkIn(cell, em)
			cells++
			if letters == 0 && found.depth > 0 || found.sharp && found.extent(t.run.css.level()) >= max(3, shortestInk*em) {
				inked++
			}
			if found.solid {
				solid++
			}
		}
	}
	if letters >= 3 && 2*solid > cells {
		return false
	}
	return inked > 0 && float64(inked) >= math.Floor(enoughCells*float64(cells*letters)/float64(max(characters, 1))+0.5)
}

// isCamouflaged reports whether what lies behind the word has edges as strong and as close together as its letters'.
func (t target) isCamouflaged(before, after *image.RGBA) bool {
	var pixels int
	var edges, oneRule [2]int // A single rule, such as a fraction's bar, is no pattern, however small the word.
	for i, band := range t.bands() {
		band = band.Intersect(after.Rect)
		depth := difference{before, after}.legibleDepth(band, 1)
		// A pattern much finer than the strokes reads as one tint, so larger letters look at blocks of pixels.
		side := max(1, int(t.em(t.now[i])/12))
		oneRule[x] += 2 * max(0, band.Dy()/side-1)
		oneRule[y] += 2 * max(0, band.Dx()/side-1)
		for row := band.Min.Y; row+2*side <= band.Max.Y; row += side {
			for column := band.Min.X; column+2*side <= band.Max.X; column += side {
				here := meanOf(after, column, row, side)
				pixels++
				for axis, next := range [2]color.RGBA{meanOf(after, column+side, row, side), meanOf(after, column, row+side, side)} {
					if 2*distance(here, next) > depth {
						edges[axis]++
					}
				}
			}
		}
	}
	_, letters := t.count()
	isBusy := func(axis int) bool { return edges[axis] > max(oneRule[axis], int(busiestBackground*float64(pixels))) }
	return letters > 0 && (isBusy(x) || isBusy(y))
}

// meanOf is the mean colour of a square of pixels.
func meanOf(picture *image.RGBA, column, row, side int) color.RGBA {
	var r, g, b int
	for i := range side * side {
		c := picture.RGBAAt(column+i%side, row+i/side)
		r, g, b = r+int(c.R), g+int(c.G), b+int(c.B)
	}
	return color.RGBA{R: uint8(r / (side * side)), G: uint8(g / (side * side)), B: uint8(b / (side * side))} //nolint:gosec // a mean of bytes is a byte
}

// cells divides a band into parts of about two letters each.
func (t target) cells(band image.Rectangle, characters int) []image.Rectangle {
	count := max(1, characters/2)
	if l := t.run.css; !l.level() || l.warped {
		count = min(count, 2)
	}
	cells := make([]image.Rectangle, count)
	for i := range cells {
		cells[i] = band
		if t.run.css.level() || band.Dx() >= band.Dy() {
			cells[i].Min.X, cells[i].Max.X = band.Min.X+band.Dx()*i/count, band.Min.X+band.Dx()*(i+1)/count
		} else {
			cells[i].Min.Y, cells[i].Max.Y = band.Min.Y+band.Dy()*i/count, band.Min.Y+band.Dy()*(i+1)/count
		}
	}
	return cells
}

// difference is a picture with some ink, and the same without.
type difference struct{ before, after *image.RGBA }

func (d difference) at(column, row int) int {
	return distance(d.before.RGBAAt(column, row), d.after.RGBAAt(column, row))
}

// ink describes what changed in one cell.
type ink struct {
	depth         int // the greatest change of a pixel; zero if none is legible
	rows, columns int // how many have ink
	sharp, solid  bool
}

func (i ink) extent(level bool) float64 {
	if level {
		return float64(i.rows)
	}
	return float64(min(i.rows, i.columns))
}

// inkIn measures the ink in a cell, of letters of the given size.
func (d difference) inkIn(cell image.Rectangle, em float64) ink {
	step := max(1, int(em/16)) // an edge is sharp if it is crossed within so many pixels
	cell = cell.Intersect(d.before.Rect)
	depth := d.legibleDepth(cell, pixelContrast(em))
	if depth == 0 {
		return ink{}
	}
	rows, columns := make([]bool, cell.Dy()), make([]bool, cell.Dx())
	pixels, steepest := 0, 0
	for row := cell.Min.Y; row < cell.Max.Y; row++ {
		for column := cell.Min.X; column < cell.Max.X; column++ {
			here := d.at(column, row)
			if 5*here < 2*depth {
				continue
			}
			pixels++
			rows[row-cell.Min.Y], columns[column-cell.Min.X] = true, true
			for _, next := range [4]image.Point{{column - step, row}, {column + step, row}, {column, row - step}, {column, row + step}} {
				if next.In(cell) {
					steepest = max(steepest, here-d.at(next.X, next.Y))
				}
			}
		}
	}
	found := ink{depth: depth, rows: countTrue(rows), columns: countTrue(columns)}
	found.sharp = float64(steepest) >= sharpestBlur*float64(depth)
	found.solid = float64(pixels) > solidInk*float64(found.rows*cell.Dx())
	return found
}

// legibleDepth returns the greatest change in a cell, or zero if that is too faint to read.
func (d difference) legibleDepth(cell image.Rectangle, floor float64) int {
	depth, deepest := 0, cell.Min
	for row := cell.Min.Y; row < cell.Max.Y; row++ {
		for column := cell.Min.X; column < cell.Max.X; column++ {
			if here := d.at(column, row); here > depth {
				depth, deepest = here, image.Pt(column, row)
			}
		}
	}
	if page.Contrast(opaque(d.before.RGBAAt(deepest.X, deepest.Y)), opaque(d.after.RGBAAt(deepest.X, deepest.Y))) < floor {
		return 0
	}
	return depth
}

// distance weighs the channels as the eye does.
func distance(a, b color.RGBA) int {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return (3*apart(a.R, b.R) + 6*apart(a.G, b.G) + apart(a.B, b.B)) / 10
}

func opaque(c color.RGBA) page.Color {
	return page.Color{R: float64(c.R) / 255, G: float64(c.G) / 255, B: float64(c.B) / 255, A: 1}
}

func countTrue(list []bool) int {
	count := 0
	for _, set := range list {
		if set {
			count++
		}
	}
	return count
}
