package control

import (
	"context"
	"errors"
	"slices"

	"picket/browser/internal/sight"
	"picket/internal/devtools"
	"picket/internal/page"
)

// candidate is an element that may be a control; see js/finder.js.
type candidate struct {
	Node, ID int
	Role     string
	Guessed  string // what gave it away, if it has no role of its own
	States   []string
	Native   bool // an input, a select or a textarea

	Labels, Namers, LooseLabels []int
	Picture                     int // the image that it is an area of, or zero

	Value    *string // set if its value is not drawn as text
	Empty    bool    // any text in it is its placeholder
	Password bool
	Options  []string // of a select that is open

	frame    sight.LiveFrame
	document *document
	element  *page.Node
	presence sight.Presence

	inner       int // the id of the control in it that shows its name
	name        string
	value       string
	placeholder string
	place       *page.Node // the run whose place it takes; nil for the start of the element
}

const noteUnlisted page.Note = "The controls of a frame could not be listed."

// Annotate puts each seen control of a measured page in its place in the tree.
func (r *Registry) Annotate(ctx context.Context, tab *devtools.Tab, live *sight.Live) error {
	candidates, err := r.find(ctx, tab, live)
	if err != nil {
		return err
	}
	r.root, r.shown, r.nodes = live.Document.Root, nil, map[*page.Node]*Target{}
	for _, frame := range live.Frames() {
		if d := r.documents[frame.ID]; d != nil {
			for number, element := range frame.Elements() {
				r.nodes[element] = &Target{document: d, id: ^number}
			}
		}
	}
	seen := chooseSeen(r.root, candidates)
	seen.readNames()
	if err := nameTheNameless(ctx, seen.inOrder); err != nil {
		return err
	}
	for _, c := range seen.inOrder {
		c.insert(r.register(c))
	}
	return nil
}

// Located is where things lie in a page that is about to be photographed.
type Located struct {
	Target    page.Rect   // empty if it is not drawn
	Passwords []page.Rect // the fields that hold one
}

// Locate finds a target, which may be nil, and the passwords in a measured page.
func (r *Registry) Locate(ctx context.Context, tab *devtools.Tab, live *sight.Live, target *Target) (Located, error) {
	var located Located
	candidates, err := r.find(ctx, tab, live)
	if slices.Contains(live.Document.Notes, noteUnlisted) {
		err = errors.New("a frame changed while the page was photographed; try again")
	}
	for _, c := range chooseSeen(live.Document.Root, candidates).inOrder {
		if target != nil && c.document == target.document && c.ID == target.id {
			located.Target = boxOf(c.element)
		}
	}
	for _, c := range candidates {
		if c.Password && !c.Empty {
			located.Passwords = append(located.Passwords, c.element.Box)
		}
	}
	return located, err
}

// boxOf returns an element's box, or that of its text if it lies in a line.
func boxOf(element *page.Node) (box page.Rect) {
	if !element.Box.Empty() {
		return element.Box
	}
	for _, child := range element.Children {
		box = box.Union(boxOf(child))
	}
	return box
}

func (r *Registry) find(ctx context.Context, tab *devtools.Tab, live *sight.Live) ([]*candidate, error) {
	var all []*candidate
	for _, frame := range live.Frames() {
		found, err := r.findIn(ctx, tab, frame)
		if err != nil && (frame.Parent == nil || ctx.Err() != nil) {
			return nil, err
		}
		if err != nil {
			live.Document.Notes = append(live.Document.Notes, noteUnlisted)
			hideFields(frame)
		}
		all = append(all, found...)
	}
	return all, nil
}

func (r *Registry) findIn(ctx context.Context, tab *devtools.Tab, frame sight.LiveFrame) ([]*candidate, error) {
	listed := frame.Session.Start(devtools.Raw{Method: "DOMDebugger.getEventListeners", Params: map[string]any{
		"objectId": frame.Document, "depth": -1, "pierce": true,
	}})
	d, err := r.documentOf(ctx, tab, frame.Frame)
	if err != nil {
		return nil, err
	}
	listening, err := d.listeners(ctx, listed)
	if err != nil {
		return nil, err
	}
	var found []*candidate
	if err := d.start("find", append([]any{frame.Collector}, listening...)...).Value(ctx, &found); err != nil {
		return nil, err
	}
	for _, c := range found {
		c.frame, c.document, c.element = frame, d, frame.Element(c.Node)
		if picture := frame.Element(c.Picture); c.Picture != 0 && picture != nil {
			c.element = placeBeside(picture)
		}
		if c.element != nil && c.Password && !c.Empty {
			hideText(c.element)
		}
	}
	return slices.DeleteFunc(found, func(c *candidate) bool { return c.element == nil }), nil
}

// placeBeside returns a new element that follows an image, which it wraps for that.
func placeBeside(picture *page.Node) *page.Node {
	if picture.Tag == "img" {
		*picture = page.Node{Tag: "span", Box: picture.Box, Children: []*page.Node{new(*picture)}}
	}
	place := &page.Node{Tag: "span", Box: picture.Box}
	picture.Children = append(picture.Children, place)
	return place
}

// hideFields hides what is in a frame's inputs, since any may be a password.
func hideFields(frame sight.LiveFrame) {
	for _, element := range frame.Elements() {
		if element.Tag == "input" {
			hideText(element)
		}
	}
}

func hideText(element *page.Node) {
	for n := range element.All() {
		if n.Kind == page.Text {
			n.Sight, n.Text = page.Obscured, ""
		}
	}
}

// nameTheNameless gives controls that show no name their accessible one, if they paint anything at all.
func nameTheNameless(ctx context.Context, controls []*candidate) error {
	nameless, numbers := map[*document][]*candidate{}, map[*document][]int{}
	for _, c := range controls {
		if c.name == "" {
			nameless[c.document], numbers[c.document] = append(nameless[c.document], c), append(numbers[c.document], c.Node)
		}
	}
	for d, some := range nameless {
		var fallbacks []struct {
			Name  string
			Looks []string
		}
		if err := d.call(ctx, &fallbacks, "fallbacks", numbers[d]); err != nil {
			return err
		}
		for i, c := range some[:min(len(some), len(fallbacks))] {
			if c.presence == sight.Painted || c.presence == sight.Blank && (c.takesValue() || holdsSeenText(c.element)) {
				c.name = fallbacks[i].Name
			}
			if c.name == "" && (c.Role == "button" || c.Role == "link") {
				c.States = append(c.States, fallbacks[i].Looks...)
			}
		}
	}
	return nil
}

// register returns a control's ref, which it keeps for as long as its element lasts.
func (r *Registry) register(c *candidate) int {
	ref := c.document.refs[c.ID]
	if ref == 0 {
		r.lastRef++
		ref = r.lastRef
		c.document.refs[c.ID] = ref
	}
	target := &Target{Ref: ref, Role: c.Role, Name: c.name, Href: c.element.Attr("href"), Box: c.element.Box, document: c.document, id: c.ID, inner: c.inner}
	if len(c.LooseLabels) > 0 && (c.Role == "checkbox" || c.Role == "radio") {
		target.looseLabel = ^c.LooseLabels[0]
	}
	r.targets[ref], r.shown = target, append(r.shown, target)
	return ref
}
