// Package layout turns the letters that are drawn on pages into headings,
// paragraphs, lists and tables in reading order. It goes by where they are
// drawn, and by the file's tags where it has them.
//
// Places are in points, with y growing downwards. Distances are mostly in ems.
package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"picket/internal/page"
)

// Style is a set of ways in which text is marked.
type Style uint8

// The styles.
const (
	Bold Style = 1 << iota
	Italic
	Monospace
	Struck
	raised
	lowered
)

// Letter is what one glyph stands for.
type Letter struct {
	Text       string
	Link       string
	Origin     page.Point // where it starts, on its baseline
	Width      float64
	Size       float64
	Angle      int // of its baseline, in degrees clockwise
	Tag        int // the ID of its content in the page's tags, or -1
	Style      Style
	AfterSpace bool
	// IsAnnotation is set for what is filled into a form, which keeps to no baseline of the page.
	IsAnnotation bool
}

// Tag is an element of a file's logical structure, or a piece of content in one.
type Tag struct {
	Role      string
	Children  []*Tag
	IsContent bool
	ID        int
}

// Drawn is all that is known of a page.
type Drawn struct {
	Size    page.Point
	Label   string // its own number, if it has one
	Letters []Letter
	Rules   []page.Rect // level and upright lines
	Dots    []page.Rect // small shapes, which may be bullets
	Tags    *Tag
	Unseen  []*page.Node
}

// Page is a page whose letters have been joined, which takes far less memory.
type Page struct {
	Letters int

	label  string
	planes []*plane // that with most letters first
	tags   *Tag
	unseen []*page.Node
}

// plane is the text of a page that runs in one direction, turned upright. Right-to-left
// text is also mirrored, so that every later step reads from the left.
type plane struct {
	bounds       page.Rect
	fragments    []*fragment
	rules        []page.Rect
	heads, feet  []line // running heads, once they are taken out of the fragments
	pitch        float64
	letters      int
	angle        int
	edges        []line // the lines that may be running heads
	edgesOfHeads int    // how many of them are at the top
}

// Prepare joins a page's letters into fragments of lines. It changes them.
func Prepare(drawn Drawn) Page {
	p := Page{label: drawn.Label, tags: drawn.Tags, unseen: drawn.Unseen}
	turnVerticalWriting(drawn.Letters)
	byAngle := map[int][]*Letter{}
	for i := range drawn.Letters {
		// The comparison is false for what is not a number.
		const farthest = 1e6
		if l := &drawn.Letters[i]; l.Text != "" && l.Size >= 1 && math.Abs(l.Origin[page.X])+math.Abs(l.Origin[page.Y])+math.Abs(l.Width)+l.Size < farthest {
			byAngle[l.Angle] = append(byAngle[l.Angle], l)
			p.Letters++
		}
	}
	for _, angle := range slices.Sorted(maps.Keys(byAngle)) {
		p.planes = append(p.planes, newPlane(&drawn, angle, byAngle[angle]))
	}
	slices.SortStableFunc(p.planes, func(a, b *plane) int { return b.letters - a.letters })
	return p
}

func newPlane(drawn *Drawn, angle int, letters []*Letter) *plane {
	sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
	turn := func(p page.Point) page.Point {
		return page.Point{p[page.X]*cos + p[page.Y]*sin, p[page.Y]*cos - p[page.X]*sin}
	}
	turnRect := func(r page.Rect) page.Rect {
		a, b := turn(r.Min), turn(r.Max)
		return page.Rect{Min: page.Point{min(a[0], b[0]), min(a[1], b[1])}, Max: page.Point{max(a[0], b[0]), max(a[1], b[1])}}
	}
	p := &plane{bounds: turnRect(page.Rect{Max: drawn.Size}), letters: len(letters), angle: angle}
	leftwards := 0
	for _, l := range letters {
		l.Origin = turn(l.Origin)
		if IsRightToLeft(l.Text) {
			leftwards++
		}
	}
	for i := 0; angle%90 == 0 && i < len(drawn.Rules); i++ {
		p.rules = append(p.rules, turnRect(drawn.Rules[i]))
	}
	mirrored := 2*leftwards > len(letters)
	p.fragments = fragmentsOf(letters, p.rules, mirrored)
	if mirrored {
		p.mirror()
	} else if angle == 0 {
		addBullets(p.fragments, drawn.Dots)
	}
	p.fragments = joinMarkers(joinDropCaps(p.fragments))
	return p
}

func (p *plane) mirror() {
	flip := func(r *page.Rect) { r.Min[page.X], r.Max[page.X] = -r.Max[page.X], -r.Min[page.X] }
	for _, f := range p.fragments {
		flip(&f.box)
	}
	for i := range p.rules {
		flip(&p.rules[i])
	}
}

// turnVerticalWriting treats upright Chinese or Japanese letters that follow one another downwards as a line that is turned.
func turnVerticalWriting(letters []Letter) {
	const shortest = 4
	for start, end := 0, 1; start < len(letters); start, end = end, end+1 {
		for end < len(letters) && standsUnder(&letters[end], &letters[end-1]) {
			end++
		}
		// The last line of a paragraph can be shorter. It starts to the left of the one before.
		ends := start > 0 && letters[start-1].Angle == 90 && letters[start].Angle == 0 && isUnspaced(firstRune(letters[start].Text)) &&
			math.Abs(letters[start-1].Origin[page.X]-letters[start].Origin[page.X]-1.5*letters[start].Size) < letters[start].Size
		for i := start; (end-start >= shortest || ends && end-start > 1) && i < end; i++ {
			l := &letters[i]
			l.Angle, l.Width, l.AfterSpace = 90, l.Size, false
			l.Origin = page.Point{letters[start].Origin[page.X], l.Origin[page.Y] - l.Size}
		}
	}
}

func standsUnder(l, above *Letter) bool {
	step := l.Origin.Minus(above.Origin)
	return step[page.Y] > 0.4*l.Size && step[page.Y] < 1.12*l.Size && math.Abs(step[page.X]) < 0.3*l.Size &&
		l.Angle == 0 && isUnspaced(firstRune(l.Text)) && isUnspaced(firstRune(above.Text))
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// commonest returns the value with the highest count, or zero.
func commonest(counts map[float64]int) float64 {
	best := 0.0
	for value, count := range counts {
		if cmp.Or(count-counts[best], cmp.Compare(value, best)) > 0 {
			best = value
		}
	}
	return best
}
