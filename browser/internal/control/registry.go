package control

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// ErrStale says that a target is no longer in the page.
var ErrStale = errors.New("the target is no longer on the page; take a ref from the view")

// Registry knows a session's controls by their refs. It is not safe for concurrent use.
type Registry struct {
	documents map[proto.PageFrameID]*document
	targets   map[int]*Target
	lastRef   int
	serial    int
	clipboard string

	shown []*Target              // the controls of the latest view, in its order
	root  *page.Node             // that view's tree
	nodes map[*page.Node]*Target // its elements, each as a target
}

// NewRegistry returns a Registry that knows no control.
func NewRegistry() *Registry {
	return &Registry{documents: map[proto.PageFrameID]*document{}, targets: map[int]*Target{}}
}

// Target is a control, or seen text, that a step acts on. Its words are the page's, unscreened.
type Target struct {
	Ref  int // zero for text
	Role string
	Name string
	Href string
	Box  page.Rect // as of the latest view

	// AsViewed refuses a press if the control's words have changed since that view.
	AsViewed bool
	// At, if set, is where to point, from its top left corner.
	At *page.Point

	document   *document
	id         int
	inner      int    // the id of the control in it that shows its name and takes its clicks, or zero
	looseLabel int    // the id of a label beside it that the page did not tie to it, or zero
	text       string // the words to point at, for text
}

// Frame returns the frame that holds the target.
func (t *Target) Frame() *devtools.Frame { return t.document.frame }

// ByRef returns the control with a ref such as "e4", if it is in the tab.
func (r *Registry) ByRef(ref string, tab *devtools.Tab) (*Target, error) {
	number, isRef := parseRef(ref)
	target := r.targets[number]
	switch {
	case !isRef || number > r.lastRef:
		return nil, errors.New("no view has shown that ref; give one such as e4, or a name")
	case target == nil:
		return nil, ErrStale
	case target.document.tab != tab:
		return nil, errors.New("that ref is in another tab; go there with a tab step")
	}
	copied := *target
	return &copied, nil
}

// IsRef reports whether text is spelled like a ref.
func IsRef(text string) bool {
	_, isRef := parseRef(text)
	return isRef
}

func parseRef(ref string) (number int, isRef bool) {
	digits, found := strings.CutPrefix(ref, "e")
	number, err := strconv.Atoi(digits)
	return number, found && err == nil && number > 0
}

// ErrNoMatch says that nothing in the view has a name.
var ErrNoMatch = errors.New("no control or seen text in the view reads so")

// ByName returns the one control in the latest view that has a name, or else the
// one seen text that reads so. Controls of the preferred roles come first.
// Only text that the agent is shown can match, or it could spell out the rest by which names do.
func (r *Registry) ByName(name string, shown func(text string) bool, preferred ...string) (*Target, error) {
	if !shown(name) {
		return nil, ErrNoMatch
	}
	name = oneLine(name)
	for _, reads := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		matches := slices.DeleteFunc(slices.Clone(r.shown), func(t *Target) bool { return !reads(t.Name, name) })
		if best := slices.DeleteFunc(slices.Clone(matches), func(t *Target) bool { return !slices.Contains(preferred, t.Role) }); len(best) > 0 {
			matches = best
		}
		if len(matches) > 1 { // A tab and the link in it are one.
			matches = slices.CompactFunc(matches, func(a, b *Target) bool {
				return a.document == b.document && cmp.Or(a.inner, a.id) == cmp.Or(b.inner, b.id)
			})
		}
		if !slices.ContainsFunc(matches, func(t *Target) bool { return slices.Contains(preferred, t.Role) }) {
			if fields := r.fieldsAfter(func(text string) bool { return reads(trimCaption(text), trimCaption(name)) }, preferred); len(fields) > 0 {
				matches = fields
			}
		}
		if len(matches) == 0 {
			matches = r.textsThat(name, func(text string) bool { return reads(text, name) })
		}
		if len(matches) > 0 {
			return only(matches)
		}
	}
	// The agent can make any name a shown one, by typing it, so the text around it must be shown too.
	return only(r.textsThat(name, func(text string) bool { return strings.Contains(text, name) && shown(text) }))
}

func trimCaption(text string) string { return strings.TrimRight(oneLine(text), " :*") }

// fieldsAfter returns the controls of some roles whose name, or else the text that they directly follow, matches.
func (r *Registry) fieldsAfter(matches func(text string) bool, roles []string) (fields []*Target) {
	var caption string
	var visit func(n *page.Node)
	visit = func(n *page.Node) {
		switch {
		case n.Control != nil:
			if t := r.targets[n.Control.Ref]; t != nil && slices.Contains(roles, t.Role) && (matches(t.Name) || matches(caption)) {
				fields = append(fields, t)
			}
			caption = ""
		case isSeenText(n) && trimCaption(n.Text) != "":
			caption = n.Text
		default:
			for _, child := range n.Children {
				visit(child)
			}
		}
	}
	if r.root != nil && len(roles) > 0 {
		visit(r.root)
	}
	return fields
}

func only(matches []*Target) (*Target, error) {
	const mostListed = 8
	switch {
	case len(matches) == 0:
		return nil, ErrNoMatch
	case len(matches) == 1:
		copied := *matches[0]
		return &copied, nil
	case matches[0].Ref == 0:
		return nil, fmt.Errorf("the name is ambiguous: %d places read so; give a ref, or more of the text", len(matches))
	}
	var refs []string
	for _, match := range matches[:min(len(matches), mostListed)] {
		refs = append(refs, "e"+strconv.Itoa(match.Ref))
	}
	return nil, fmt.Errorf("the name is ambiguous: %d controls have it (%s); give a ref", len(matches), strings.Join(refs, ", "))
}

// textsThat returns the innermost elements that have a run, or a whole text, that matches.
func (r *Registry) textsThat(name string, matches func(text string) bool) []*Target {
	const longest = 2000
	var found []*Target
	var visit func(n *page.Node, element *Target) (size int)
	visit = func(n *page.Node, element *Target) (size int) {
		element = cmp.Or(r.nodes[n], element)
		before, inRun := len(found), false
		for _, child := range n.Children {
			if child.Kind == page.Element {
				size += visit(child, element)
			} else if child.Sight == page.Seen {
				size += len(child.Text)
				inRun = inRun || matches(oneLine(child.Text))
			}
		}
		if element != nil && (inRun || len(found) == before && size > 0 && size <= longest && matches(oneLine(n.SeenText()))) {
			target := *element
			target.Name, target.text, target.Box = name, name, n.Box
			found = append(found, &target)
		}
		return size
	}
	if r.root != nil {
		visit(r.root, nil)
	}
	return found
}

// Forget drops the refs of the frames that are in none of the tabs.
func (r *Registry) Forget(tabs []*devtools.Tab) {
	living := map[proto.PageFrameID]bool{}
	for _, tab := range tabs {
		for _, frame := range tab.Frames() {
			living[frame.ID] = true
		}
	}
	maps.DeleteFunc(r.documents, func(id proto.PageFrameID, _ *document) bool { return !living[id] })
	maps.DeleteFunc(r.targets, func(_ int, t *Target) bool { return !living[t.document.frame.ID] })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
