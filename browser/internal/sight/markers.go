package sight

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/page"
)

// A canvas, a chart, an embedded document or an icon that means something has no
// text to return. It is given a name instead, which is screened like alt text.

const (
	// largestIcon is the size above which a drawing is a picture.
	largestIcon = 48
	// A name is never drawn, so it gets little room. A longer one is dropped, since half a name can mislead.
	longestIconName    = 32
	longestPictureName = 120
	// mostFigures bounds the elements that are asked about.
	mostFigures = 3000
)

const noteUnmarked page.Note = "The page has too many icons and drawings, so the later ones have no marker."

// figure is an element that may need a marker.
type figure struct {
	*node
	surroundings
	figureFacts
}

// figureFacts is what describePicture in js/icons.js says.
type figureFacts struct {
	Name  string // its accessible name
	Label string // that of a wrapper which holds nothing else
	Hint  string // its classes and the name of its file
	Look  string // the same for icons of one shape
	Color string
	Blank bool
	Grid  string
	Box   [4]float64
}

type surroundings struct {
	cell       *node
	inItem     bool // of a list
	inControl  bool // where an icon only adorns a label
	decorative bool // by aria-hidden
}

func (n *node) attr(name string) string { return (&page.Node{Attrs: n.attrs}).Attr(name) }

func (in surroundings) entering(n *node) surroundings {
	role := n.attr("role")
	switch tag := n.style.tag; {
	case tag == "td" || role == "cell" || role == "gridcell":
		in.cell = n
	case tag == "li":
		in.inItem = true
	case tag == "a" || tag == "button" || tag == "summary" || tag == "label" || tag == "nav" || role == "button" || role == "tab" || role == "menuitem":
		in.inControl = !n.showsOnlyANumber()
	}
	in.decorative = in.decorative || n.attr("aria-hidden") == "true"
	return in
}

// showsOnlyANumber reports whether a control needs its icon to say what is counted.
func (n *node) showsOnlyANumber() bool {
	const mostParts = 5
	if len(n.children) < 2 || len(n.children) > mostParts || n.style.tag != "a" {
		return false
	}
	number := strings.TrimRight(strings.TrimSpace(n.ownText()), "kKM")
	return number != "" && strings.Trim(number, "0123456789.,") == ""
}

// markFigures decides which elements get a marker, and with what name.
func (s *measurement) markFigures(ctx context.Context) error {
	var icons []*figure
	found := map[*frame][]*figure{}
	s.top().root.findFigures(surroundings{}, func(f *figure) {
		if len(found[f.frame]) < mostFigures {
			found[f.frame] = append(found[f.frame], f)
		} else {
			s.unmarked = true
		}
	})
	for _, f := range s.frames {
		figures, err := f.describe(ctx, found[f])
		if err != nil {
			return err
		}
		for _, each := range figures {
			if each.isLarge() {
				each.mark(each.Name, longestPictureName)
			} else {
				icons = append(icons, each)
			}
		}
	}
	markIcons(icons)
	dimUnlitStars(s.runs)
	return nil
}

func (n *node) findFigures(in surroundings, found func(*figure)) {
	for _, child := range n.children {
		if child.isRun() || child.css == nil || child.css.unrendered != page.Undecided || child.generates() != "" {
			continue
		}
		f := figure{node: child, surroundings: in.entering(child)}
		if !child.isFigure() {
			child.findFigures(f.surroundings, found)
		} else if f.mayMatter() {
			found(new(f))
		}
	}
}

// isFigure reports whether an element shows something that is not text.
func (n *node) isFigure() bool {
	switch n.style.tag {
	case "svg", "canvas", "video":
		return true
	case "iframe", "frame", "embed", "object":
		return !n.holdsSeenText() && (n.attr("src") != "" || n.style.tag == "object")
	case "img", "input":
		return false
	}
	if n.attr("role") == "img" {
		return !n.holdsSeenText() || strings.Contains(n.ownText(), "★")
	}
	if len(n.children) > 2 || n.isLarge() {
		return false
	}
	draws := n.drawsIcon()
	for _, child := range n.children {
		switch {
		case child.isRun() && child.hasIconName(), !child.isRun() && child.generates() != "" && child.drawsIcon():
			draws = true
		case !child.isRun() || strings.TrimSpace(child.text) != "":
			return false
		}
	}
	return draws
}

func (n *node) drawsIcon() bool {
	glyph, _ := parseContent(n.css.content)
	isPrivate := strings.ContainsFunc(glyph, func(r rune) bool { return unicode.Is(unicode.Co, r) })
	return isPrivate || strings.Contains(n.css.image, "url(") || n.style.value("?mask-image") != ""
}

// hasIconName reports whether a run is one word that its font draws as an icon.
func (n *node) hasIconName() bool { return len(n.words) == 1 && n.words[0].sight == page.DeceptiveFont }

func (n *node) holdsSeenText() bool {
	if n.isRun() {
		return strings.TrimSpace(n.text) != "" && (n.words == nil && n.sight == page.Seen || slices.ContainsFunc(n.words, (*word).isSeen))
	}
	return slices.ContainsFunc(n.children, (*node).holdsSeenText)
}

func (w *word) isSeen() bool { return w.sight == page.Seen }

func (n *node) ownText() string {
	var text strings.Builder
	n.writeText(&text)
	return text.String()
}

func (n *node) writeText(to *strings.Builder) {
	to.WriteString(n.text)
	for _, child := range n.children {
		child.writeText(to)
	}
}

func (n *node) isLarge() bool { return min(n.box.Width(), n.box.Height()) > largestIcon }

// isLarge counts a narrow chart too, such as a sparkline.
func (f *figure) isLarge() bool {
	isChart := (f.style.tag == "svg" || f.style.tag == "canvas") && !f.inControl && min(f.box.Width(), f.box.Height()) >= largestIcon/3
	return f.node.isLarge() || isChart && max(f.box.Width(), f.box.Height()) > 1.5*largestIcon
}

func (f *figure) mayMatter() bool {
	if f.isLarge() {
		return !f.decorative && f.attr("role") != "presentation" && f.attr("role") != "none"
	}
	return !f.inControl || f.attr("role") == "img" || f.row() != nil
}

// needsOutline is false for an icon from a set, whose class names it, unless much rests on it.
func (f *figure) needsOutline() bool {
	return !f.isLarge() && (f.fillsCell() || !containsAny(f.style.classes, "icon-", "fa-", "bi-", "lucide-"))
}

func (f *figure) fillsCell() bool { return f.cell != nil && !f.cell.holdsSeenText() }

// describe asks about some of the frame's figures, and returns those that are drawn.
func (f *frame) describe(ctx context.Context, figures []*figure) ([]*figure, error) {
	if len(figures) == 0 {
		return nil, nil
	}
	requests := make([]map[string]any, len(figures))
	for i, each := range figures {
		requests[i] = map[string]any{"node": each.number, "sampled": each.needsOutline()}
	}
	var facts []figureFacts
	if err := f.script.call(ctx, &facts, "describe", requests); err != nil || len(facts) != len(figures) {
		return nil, err
	}
	for i, each := range figures {
		edges := facts[i].Box
		each.figureFacts, each.box = facts[i], f.place(box{Min: point(edges[:2]), Max: point(edges[2:])})
	}
	return slices.DeleteFunc(figures, func(each *figure) bool {
		return each.Blank || !each.paintsAnything() || each.pictureSight() != page.Seen
	}), nil
}

// paintsAnything keeps an empty box from carrying a name.
func (n *node) paintsAnything() bool {
	if n.isRun() {
		return n.hasIconName() || n.holdsSeenText()
	}
	return n.css.unrendered == page.Undecided && (n.css.paints() || n.want() == wantFrame || n.drawsIcon() || slices.ContainsFunc(n.children, (*node).paintsAnything))
}

// mark gives an element a marker. The name is left out if it is longer than longest.
func (n *node) mark(name string, longest int) {
	n.marked = true
	n.attrs = slices.DeleteFunc(n.attrs, func(attr page.Attr) bool { return attr.Name == "alt" })
	if name != "" && utf8.RuneCountInString(name) <= longest {
		n.attrs = append(n.attrs, page.Attr{Name: "alt", Value: name})
	}
	if n.attr("role") == "" && !slices.Contains([]string{"svg", "canvas", "video", "iframe", "frame", "embed", "object"}, n.style.tag) {
		n.attrs = append(n.attrs, page.Attr{Name: "role", Value: "img"})
	}
}
