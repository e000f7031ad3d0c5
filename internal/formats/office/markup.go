package office

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/page"
	"picket/internal/static"
)

// From ordinarySize up, in points, size does not change what is seen.
const ordinarySize, pixelsPerPoint = 9, 96.0 / 72

// look is how a run of text is drawn.
type look struct {
	size       float64    // in points; zero for an ordinary size
	color      page.Color // used if isColored; otherwise the viewer picks one that shows
	background page.Color // opaque, or zero for white paper
	advance    float64    // of a mean small letter in its font, in ems
	link       string
	dingbats   string // the font, if it draws signs in place of letters
	isColored  bool
	// unseen is why the run cannot be seen whatever its size and colour, if it cannot.
	unseen page.Sight

	bold, italic, struck, raised, lowered, code bool
}

func (l look) hiddenIf(applies bool, why page.Sight) look {
	if applies && l.unseen == page.Undecided {
		l.unseen = why
	}
	return l
}

func (l look) paper() page.Color { return l.background.Over(page.White) }

// on returns the look with a fill painted behind it.
func (l look) on(fill page.Color) look {
	l.background = fill.Over(l.paper())
	return l
}

// withInk fixes the colour that a viewer picks for the paper so far.
func (l look) withInk() look {
	const dark = 2.5 // contrast with black
	if !l.isColored {
		if l.color, l.isColored = black, true; page.Contrast(black, l.paper()) < dark {
			l.color = page.White
		}
	}
	return l
}

func (l look) inFont(name string) look {
	l.code = strings.HasPrefix(name, "Courier") || name == "Consolas" || name == "Menlo" || strings.HasSuffix(name, " Mono")
	lower := strings.ToLower(name)
	switch l.advance = 0.42; {
	case l.code:
		l.advance = 0.6
	case strings.HasPrefix(lower, "verdana") || strings.HasPrefix(lower, "dejavu"):
		l.advance = 0.51
	case strings.HasPrefix(lower, "arial") || strings.HasPrefix(lower, "helvetica") || strings.HasSuffix(lower, " sans"):
		l.advance = 0.45
	}
	if l.dingbats = ""; strings.Contains(lower, "dings") || strings.Contains(lower, "dingbats") || lower == "marlett" {
		l.dingbats = name
	}
	return l
}

func (l look) css() string {
	var css string
	switch l.unseen {
	case page.Undecided:
	case page.TooSmall:
		return "font-size:1px"
	default:
		return "display:none"
	}
	if l.size != 0 && l.size < ordinarySize {
		css = fmt.Sprintf("font-size:%.2fpx;", max(0, l.size*pixelsPerPoint))
	}
	if paper := l.paper(); l.isColored && (l.color != page.Color{A: 1} || paper != page.White) {
		ink := l.color.Over(paper)
		css += fmt.Sprintf("color:#%02x%02x%02x;background:#%02x%02x%02x", byte(255*ink.R), byte(255*ink.G), byte(255*ink.B), byte(255*paper.R), byte(255*paper.G), byte(255*paper.B))
	}
	return css
}

// markup writes the HTML of a file.
type markup struct {
	html    strings.Builder
	look    look   // of the open run
	closing string // its end tags
	lists   []string
	leftOut map[string]int // counts, by the note that tells of them
}

// The notes on what is left out.
const (
	noteComments = "Comments that show only when opened are left out (%d)."
	noteCharts   = "Charts or embedded objects that are not read: %d."
	noteSpeaker  = "Speaker notes, which the slides do not show, are left out (%d)."
	noteFormulas = "Formulas with no saved result are shown as empty cells (%d)."
	noteCovered  = "Lines or cells that seem to be covered or cut off are left out (%d)."
	noteRows     = "The workbook is too large to read whole: its last %d rows are left out."
)

func (m *markup) leaveOut(note string, count int) {
	if m.leftOut == nil {
		m.leftOut = map[string]int{}
	}
	m.leftOut[note] += count
}

// isFull reports whether the HTML is past what the static engine takes, so that writing more is of no use.
func (m *markup) isFull() bool { return m.html.Len() > page.MaxTextBytes }

// tag writes markup that is Picket's own.
func (m *markup) tag(parts ...string) {
	if m.isFull() {
		return
	}
	m.html.WriteString(m.closing)
	m.look, m.closing = look{}, ""
	for _, part := range parts {
		m.html.WriteString(part)
	}
}

func (m *markup) run(text string, l look) {
	if text == "" || m.isFull() {
		return
	}
	if first, size := utf8.DecodeRuneInString(text); l.dingbats != "" {
		if sign := symbols[fmt.Sprintf("%02X", first&0xFF)+l.dingbats]; sign != "" && strings.TrimSpace(text[size:]) == "" {
			text = sign + text[size:]
		} else {
			l = l.hiddenIf(strings.ContainsFunc(text, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }), page.DeceptiveFont)
		}
	}
	if l != m.look {
		m.tag()
		m.open(l)
	}
	m.html.WriteString(strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"))
}

func (m *markup) open(l look) {
	m.look = l
	enclose := func(applies bool, name, attributes string) {
		if applies {
			m.html.WriteString("<" + name + attributes + ">")
			m.closing = "</" + name + ">" + m.closing
		}
	}
	enclose(l.link != "", "a", ` href="`+html.EscapeString(l.link)+`"`)
	enclose(l.bold, "b", "")
	enclose(l.italic, "i", "")
	enclose(l.struck, "s", "")
	enclose(l.code, "code", "")
	enclose(l.raised, "sup", "")
	enclose(l.lowered && !l.raised, "sub", "")
	css := l.css()
	enclose(css != "", "span", ` style="`+css+`"`)
}

// hidden writes text that no viewer shows, so that it is still screened for the verdict.
func (m *markup) hidden(text string) {
	if strings.TrimSpace(text) != "" {
		m.tag("<p hidden>", html.EscapeString(text), "</p>")
	}
}

// item opens an item of a list, at a level from zero. It is numbered if number is not negative.
func (m *markup) item(level, number int) {
	kind, opening := "ul", "<li>"
	if number >= 0 {
		kind, opening = "ol", fmt.Sprintf(`<li value="%d">`, number)
	}
	if slices.Contains(m.lists, "pre") {
		m.endListsFrom(0)
	}
	level = max(0, min(level, len(m.lists)))
	if m.endListsFrom(level + 1); level < len(m.lists) && m.lists[level] != kind {
		m.endListsFrom(level)
	}
	if level == len(m.lists) {
		m.lists = append(m.lists, kind)
		m.tag("<", kind, ">")
	}
	m.tag(opening)
}

// lineOfCode adds to the open block of code, which ends as a list does.
func (m *markup) lineOfCode(content func()) {
	if !slices.Equal(m.lists, []string{"pre"}) {
		m.endListsFrom(0)
		m.lists = append(m.lists, "pre")
		m.tag("<pre>")
	}
	content()
	m.tag("<br>")
}

func (m *markup) endListsFrom(level int) {
	for ; len(m.lists) > level; m.lists = m.lists[:len(m.lists)-1] {
		m.tag("</", m.lists[len(m.lists)-1], ">")
	}
}

// block writes an element that ends any open list.
func (m *markup) block(name, attributes string, content func()) {
	m.endListsFrom(0)
	m.tag("<", name, attributes, ">")
	content()
	m.endListsFrom(0)
	m.tag("</", name, ">")
}

const runningHead = ` role="` + page.RunningHead + `"`

func spans(columns, rows int) string {
	if columns <= 1 && rows <= 1 {
		return ""
	}
	return fmt.Sprintf(` colspan="%d" rowspan="%d"`, max(columns, 1), max(rows, 1))
}

// prelude stops the browser's own styles from changing a size or a colour that is to be judged.
const prelude = "<!doctype html><style>sup,sub,code,h5,h6{font-size:inherit}</style><body>"

func (m *markup) document(ctx context.Context, title string) (*page.Document, error) {
	m.tag()
	read, _, err := static.Read(ctx, prelude+m.html.String(), static.Options{})
	if err != nil {
		return nil, err
	}
	doc := &page.Document{Root: page.NewBlock("article")}
	if body := slices.IndexFunc(read.Root.Children, func(n *page.Node) bool { return n.Tag == "body" }); body >= 0 {
		doc.Root.Children = read.Root.Children[body].Children
	}
	if title != "" && strings.Contains(doc.Root.SeenText(), title) { // no viewer draws the title in a file's properties
		doc.Title = title
	}
	for _, note := range []string{noteRows, noteFormulas, noteCharts, noteCovered, noteComments, noteSpeaker} {
		doc.NoteIf(m.leftOut[note] > 0, note, m.leftOut[note])
	}
	doc.NoteIf(doc.Root.HasUndecided(), noteUndecided)
	return doc, nil
}

const noteUndecided = "Some text could not be proved visible, and was withheld."

// isLegible anticipates the static engine, for text that decides whether other text is shown.
func (l look) isLegible() bool {
	if !l.isColored {
		return l.unseen == page.Undecided && (l.size == 0 || l.size*pixelsPerPoint >= page.MinFontSize)
	}
	return l.unseen == page.Undecided && page.Legibility(l.color, l.paper(), cmp.Or(l.size, ordinarySize)*pixelsPerPoint) == page.Seen
}
