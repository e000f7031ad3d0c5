package sight

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// No script can measure a pseudo-element, or read the value of its counters. A
// DOM snapshot can, but it costs as much as all the rest, so it is taken only
// when a pseudo-element cannot be settled with the block around it.

// generated is the layout of a pseudo-element.
type generated struct {
	box    box
	text   string
	pieces []piece
}

// piece is a part of generated text that lies on one line.
type piece struct {
	units [2]int
	box   box
}

// generate returns a node for one of an element's pseudo-elements, or nil for a bullet.
func (n *node) generate(part *style) *node {
	l := n.css.derive(part)
	pseudo := &node{frame: n.frame, parent: n, number: n.number, style: part}
	content := l.content
	if part.pseudo == "::marker" && content == "" {
		content = l.listStyle
	}
	text, exact := parseContent(content)
	if part.pseudo == "::marker" && exact && !hasWords(text) {
		return nil
	}
	if !exact || strings.ContainsFunc(text, isInked) {
		pseudo.children = []*node{{frame: n.frame, parent: pseudo, number: n.number, text: text}}
	}
	return pseudo
}

// isInked reports whether a character draws something that can be read. Icon fonts use private ones.
func isInked(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }

// hasWords tells a marker that says something from a number or a bullet.
func hasWords(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), func(letters string) bool {
		return len(letters) > 1
	})
}

// setAsideMarks takes out generated punctuation, such as the colon after a
// label. It says too little to be worth a snapshot.
func setAsideMarks(runs []*node) (rest, marks []*node) {
	for _, run := range runs {
		isMark := run.pseudo() != "" && run.parent.owner != run.parent && len(run.text) <= 4 && !strings.ContainsFunc(run.text, isLetterOrDigit)
		if isMark && run.sight == page.Undecided && run.markedRun() != nil {
			marks = append(marks, run)
		} else {
			rest = append(rest, run)
		}
	}
	return rest, marks
}

// markedRun returns the text that a run of generated punctuation touches, if that has the same ink.
func (n *node) markedRun() *node {
	for next := n.parent.parent; next.placement == n.placement; {
		children := slices.DeleteFunc(slices.Clone(next.children), func(c *node) bool { return c.pseudo() != "" })
		if len(children) == 0 {
			break
		}
		if next = children[0]; n.pseudo() == "::after" {
			next = children[len(children)-1]
		}
		if next.isRun() && next.css.ink == n.css.ink && !n.css.fills() && strings.TrimSpace(next.text) != "" {
			return next
		}
	}
	return nil
}

func (s *measurement) judgeMarks(context.Context) error {
	for _, mark := range s.marks {
		run := mark.markedRun()
		switch {
		case run.words == nil:
			mark.sight = run.sight
		case mark.pseudo() == "::after":
			mark.sight = run.words[len(run.words)-1].sight
		default:
			mark.sight = run.words[0].sight
		}
	}
	return nil
}

// needsSnapshot reports whether n is a pseudo-element that paints, or is the text of one.
func (n *node) needsSnapshot() bool {
	if n.isRun() {
		return n.pseudo() != ""
	}
	l := n.css
	if n.generates() == "" || n.style.pseudo == "::backdrop" || l.invisible || l.faded == 0 {
		return false
	}
	paints := l.paints() || l.outlined || l.shadows != "" || l.paintsAnywhere || n.generatesStrayLines()
	return paints || n.children != nil
}

// measureGenerated gives the frame's pseudo-elements their boxes and their text, if some of nodes need that.
func (f *frame) measureGenerated(ctx context.Context, nodes []*node) error {
	var wanted []*node
	for _, n := range nodes {
		pseudo := n
		if n.isRun() {
			pseudo = n.parent
		}
		if n.frame == f && !f.snapped && pseudo.generated == nil && n.needsSnapshot() {
			wanted = append(wanted, pseudo)
		}
	}
	if wanted == nil {
		return nil
	}
	if done, err := f.measureEach(ctx, wanted); done || err != nil {
		return err
	}
	f.snapped = true
	var hosts []int
	for _, n := range f.nodes {
		if !n.isRun() && len(n.style.parts) > 0 && n.css.unrendered == page.Undecided {
			hosts = append(hosts, n.number)
		}
	}
	labelled := f.script.start("label", hosts, true)
	captured := f.script.Session.Start(proto.DOMSnapshotCaptureSnapshot{ComputedStyles: []string{}})
	unlabelled := f.script.start("label", hosts, false)
	var label string
	var snap snapshot
	if err := cmp.Or(labelled.Value(ctx, &label), captured.Wait(ctx, &snap)); err != nil {
		return err
	}
	found := snap.pseudoElements(label)
	for _, number := range hosts {
		for _, child := range f.nodes[number].children {
			if !child.isRun() && child.generates() != "" && child.style.pseudo != "::backdrop" {
				child.adopt(found[pseudoKey{number, child.style.pseudo}])
			}
		}
	}
	return unlabelled.Value(ctx, nil)
}

// measureEach asks for the boxes of pseudo-elements one by one, which is cheaper than a snapshot
// if they are few. It reports false if they need the snapshot.
func (f *frame) measureEach(ctx context.Context, pseudos []*node) (bool, error) {
	const nodesPerRequest = 40 // a snapshot of so many costs as much as asking about one
	hosts := make([]int, len(pseudos))
	for i, n := range pseudos {
		// In a frame or under a zoom, the protocol's boxes are in other coordinates.
		if n.children != nil && !n.isJustItsText() || f.host != nil || n.css.transform.scale() != (point{1, 1}) || i*nodesPerRequest > len(f.nodes) {
			return false, nil
		}
		hosts[i] = n.number
	}
	elements, err := f.script.describeAll(ctx, "numbered", hosts)
	if err != nil || len(elements) != len(hosts) {
		return false, err
	}
	calls := make([]*devtools.Call, len(hosts))
	for i, element := range elements {
		for _, pseudo := range element.PseudoElements {
			if "::"+pseudo.PseudoType == pseudos[i].style.pseudo {
				calls[i] = f.script.Session.Start(proto.DOMGetContentQuads{BackendNodeID: pseudo.BackendNodeID})
			}
		}
	}
	for i, call := range calls {
		var reply struct{ Quads [][8]float64 }
		if call != nil && call.Wait(ctx, &reply) != nil || pseudos[i].children != nil && len(reply.Quads) > 1 {
			return false, context.Cause(ctx)
		}
		pseudos[i].adoptQuads(reply.Quads)
	}
	return true, nil
}

// isJustItsText reports whether the box of a pseudo-element, if it has only one, is that of a text known from its style.
func (n *node) isJustItsText() bool {
	l := n.css
	_, exact := parseContent(l.content)
	return exact && n.style.pseudo != "::marker" && l.display == "inline" && l.padding == sides{} && l.border == sides{} && l.spaces == "collapse"
}

func (n *node) adoptQuads(quads [][8]float64) {
	layout := &generated{}
	for _, quad := range quads {
		xs, ys := []float64{quad[0], quad[2], quad[4], quad[6]}, []float64{quad[1], quad[3], quad[5], quad[7]}
		layout.box = bounds(layout.box, box{Min: point{slices.Min(xs), slices.Min(ys)}, Max: point{slices.Max(xs), slices.Max(ys)}})
	}
	if n.children != nil && !layout.box.Empty() {
		layout.text = n.children[0].text
		layout.pieces = []piece{{[2]int{0, countUnits(layout.text)}, layout.box}}
	}
	n.adopt(layout)
}

// adopt takes a pseudo-element's layout, which is nil if it has none.
func (n *node) adopt(layout *generated) {
	if layout == nil {
		layout = &generated{}
	}
	n.generated, n.box = layout, n.frame.place(layout.box)
	for _, run := range n.children {
		run.text = layout.text
		if !strings.ContainsFunc(run.text, isInked) || n.style.pseudo == "::marker" && !hasWords(run.text) {
			run.text = ""
		}
	}
}

// estimate places a word of generated text by its share of each line.
func (n *node) estimate(w *word) []box {
	var boxes []box
	for _, p := range n.generated.pieces {
		from, to := max(w.units[0], p.units[0]), min(w.units[1], p.units[1])
		if from >= to || p.box.Empty() {
			continue
		}
		b := p.box
		if each := b.Width() / float64(p.units[1]-p.units[0]); n.css.level() && n.css.transform[0] > 0 && !n.css.rightToLeft {
			b.Min[x], b.Max[x] = b.Min[x]+each*float64(from-p.units[0]), b.Min[x]+each*float64(to-p.units[0])
		}
		boxes = append(boxes, n.frame.place(b))
	}
	return boxes
}
