package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// emusPerPoint converts DrawingML's unit. Places on a slide are kept in points.
const emusPerPoint = 12700

// maxShapes bounds a slide, a sheet or a document. Each line of text is compared with all of them.
const maxShapes = 5000

// deck writes a PowerPoint presentation.
type deck struct {
	*archive
	out         *markup
	bounds      page.Rect
	defaults    *xmltree.Element
	tableStyles *xmltree.Element
	pictures    map[string]*picture
}

// slide is one slide, on its layout and its master.
type slide struct {
	*deck
	palette
	layout, master *xmltree.Element
	shapes         []*shape // from the bottom up, starting with the background
}

// shape is anything that is placed on a slide.
type shape struct {
	element   *xmltree.Element
	inherited cascade // itself, then the placeholders that it fills
	targets   map[string]string
	kind      string // of placeholder
	box       page.Rect
	fill      page.Color
	picture   string  // the part that fills it
	fading    float64 // of that picture
	outline
	isTurned bool
	isHidden bool
	isOwn    bool // it is not from the layout or the master
	layer    int

	isInDiagram bool
	isAnchored  bool             // its box is given by the cells that it lies over
	wrappedIn   *xmltree.Element // the paragraph that holds it, if text keeps clear of it
}

func writeSlides(a *archive, name string, root *xmltree.Element, out *markup) {
	related, size := a.relationsOf(name), root.Child("p:sldSz")
	d := &deck{
		archive: a, out: out, defaults: root.Child("p:defaultTextStyle"), tableStyles: a.xml(related.ofType("tableStyles")), pictures: map[string]*picture{},
		bounds: page.RectAt(0, 0, size.Number("cx", 9144000)/emusPerPoint, size.Number("cy", 6858000)/emusPerPoint),
	}
	for i, entry := range slices.Collect(root.Child("p:sldIdLst").Each("p:sldId")) {
		if !a.hasFailed() && !out.isFull() {
			d.writeSlide(related.byID[entry.Attr("r:id")], i+1)
		}
	}
}

func (d *deck) writeSlide(name string, number int) {
	root, related := d.require(d.filteredXML(name, nil)), d.relationsOf(name)
	if isOff(root.Attr("show")) {
		d.out.hidden(root.AllText())
		return
	}
	ofLayout := d.relationsOf(related.ofType("slideLayout"))
	ofMaster := d.relationsOf(ofLayout.ofType("slideMaster"))
	s := &slide{deck: d, layout: d.xml(related.ofType("slideLayout")), master: d.xml(ofLayout.ofType("slideMaster"))}
	parts, targets := cascade{root, s.layout, s.master}, []map[string]string{related.byID, ofLayout.byID, ofMaster.byID}
	s.palette = palette{d.xml(ofMaster.ofType("theme")), cmp.Or(parts.get("p:clrMapOvr", "a:overrideClrMapping"), s.master.Child("p:clrMap"))}
	s.addBackground(parts, targets)
	for i := len(parts) - 1; i >= 0; i-- {
		if !slices.ContainsFunc(parts[:i], func(part *xmltree.Element) bool { return isOff(part.Attr("showMasterSp")) }) {
			s.addShapes(parts[i].At("p:cSld", "p:spTree"), shape{targets: targets[i], isOwn: i == 0}, unchanged)
		}
	}
	d.out.block("p", "", func() { d.out.run("— Slide "+strconv.Itoa(number)+" —", look{}) })
	s.writeShapes()
	for note := range d.filteredXML(related.ofType("notesSlide"), nil).At("p:cSld", "p:spTree").Each("p:sp") {
		if text := note.Child("p:txBody").AllText(); note.Find("p:ph").Attr("type") == "body" && strings.TrimSpace(text) != "" {
			d.out.leaveOut(noteSpeaker, 1)
			d.out.hidden(text)
		}
	}
	if related.ofType("comments") != "" {
		d.out.leaveOut(noteComments, 1)
	}
}

func (s *slide) addBackground(parts cascade, targets []map[string]string) {
	background := &shape{box: s.bounds}
	background.fill, _ = s.named("bg1")
	for i, part := range parts {
		if bg := part.At("p:cSld", "p:bg"); bg != nil {
			var found bool
			if background.fill, found = s.fillIn(bg.Child("p:bgPr")); !found {
				background.fill, _ = s.colorIn(bg.Child("p:bgRef"))
			}
			background.picture = targets[i][bg.At("p:bgPr", "a:blipFill", "a:blip").Attr("r:embed")]
			break
		}
	}
	s.shapes = []*shape{background}
}

// transform2D takes the coordinates within a group to the slide's.
type transform2D struct{ scale, shift page.Point }

var unchanged = transform2D{scale: page.Point{1, 1}}

func (t transform2D) apply(box page.Rect) page.Rect {
	return page.Rect{Min: box.Min.Times(t.scale).Plus(t.shift), Max: box.Max.Times(t.scale).Plus(t.shift)}
}

// onto returns the transform that takes one box to another.
func onto(from, to page.Rect) transform2D {
	const least = 1e-3
	scale := page.Point{to.Width() / max(from.Width(), least), to.Height() / max(from.Height(), least)}
	return transform2D{scale, to.Min.Minus(from.Min.Times(scale))}
}

func boxOf(offset, extent *xmltree.Element) page.Rect {
	return page.RectAt(offset.Number("x", 0)/emusPerPoint, offset.Number("y", 0)/emusPerPoint, extent.Number("cx", 0)/emusPerPoint, extent.Number("cy", 0)/emusPerPoint)
}

// addShapes adds what is in a group, whose own properties each shape starts from.
func (s *slide) addShapes(parent *xmltree.Element, group shape, t transform2D) {
	for _, e := range contentOf(parent) {
		if !slices.Contains([]string{"p:sp", "p:pic", "p:graphicFrame", "p:grpSp"}, e.Name) || s.hasFailed() {
			continue
		}
		if len(s.shapes) > maxShapes {
			s.err = &page.LimitError{Limit: strconv.Itoa(maxShapes) + " shapes on one slide"}
		}
		sh, identity := group, e.Child("p:nvSpPr", "p:nvPicPr", "p:nvGraphicFramePr", "p:nvGrpSpPr")
		placeholder := identity.At("p:nvPr", "p:ph")
		if placeholder != nil && !group.isOwn {
			continue // it is only a prompt
		}
		sh.element, sh.isHidden, sh.layer = e, group.isHidden || isOn(identity.Child("p:cNvPr").Attr("hidden")), len(s.shapes)
		sh.inherited, sh.kind = s.inheritance(e, placeholder)
		place := cmp.Or(e.Child("p:xfrm"), e.At("p:grpSpPr", "a:xfrm"), sh.inherited.get("p:spPr", "a:xfrm"))
		sh.locate(place, t, s.bounds)
		if e.Name == "p:grpSp" {
			inner := t
			if within := boxOf(place.Child("a:chOff"), place.Child("a:chExt")); !within.Empty() {
				inner = onto(within, sh.box)
			}
			sh.fill, _ = s.fillIn(e.Child("p:grpSpPr"))
			s.addShapes(e, sh, inner)
			continue
		}
		if s.paint(&sh); group.isTurned {
			sh.core = 0 // where it lies is not known
		}
		s.shapes = append(s.shapes, &sh)
		if diagram := e.Find("dgm:relIds"); diagram != nil && e.Name == "p:graphicFrame" && !group.isInDiagram {
			s.addDiagram(diagram, sh)
		}
	}
}

func (sh *shape) locate(place *xmltree.Element, t transform2D, whole page.Rect) {
	switch {
	case sh.isAnchored:
	case place == nil:
		sh.box = whole
	default:
		sh.box = t.apply(boxOf(place.Child("a:off"), place.Child("a:ext")))
	}
	sh.isAnchored, sh.isTurned = false, sh.isTurned || place.Number("rot", 0) != 0
}

// addDiagram adds the shapes that were saved with a diagram.
func (s *slide) addDiagram(diagram *xmltree.Element, holder shape) {
	drawn := s.xml(holder.targets[s.xml(holder.targets[diagram.Attr("r:dm")]).Find("p:dataModelExt").Attr("relId")])
	if drawn == nil {
		s.out.leaveOut(noteCharts, 1)
	}
	holder.isInDiagram = true
	s.addShapes(drawn.Child("p:spTree"), holder, transform2D{page.Point{1, 1}, holder.box.Min})
}

// inheritance returns a shape with the placeholders of the layout and the master that it fills.
func (s *slide) inheritance(e, placeholder *xmltree.Element) (inherited cascade, kind string) {
	if placeholder == nil {
		return cascade{e}, ""
	}
	find := func(part *xmltree.Element, matches func(*xmltree.Element) bool) *xmltree.Element {
		for candidate := range part.At("p:cSld", "p:spTree").Each("p:sp") {
			if other := candidate.At("p:nvSpPr", "p:nvPr", "p:ph"); other != nil && matches(other) {
				return candidate
			}
		}
		return nil
	}
	familyOf := func(kind string) string {
		if slices.Contains([]string{"title", "ctrTitle", "dt", "ftr", "sldNum"}, kind) {
			return strings.Replace(kind, "ctrTitle", "title", 1)
		}
		return "body"
	}
	kind = familyOf(placeholder.Attr("type"))
	isOfKind := func(other *xmltree.Element) bool { return familyOf(other.Attr("type")) == kind }
	onLayout := find(s.layout, func(other *xmltree.Element) bool {
		return isOfKind(other) && other.Number("idx", 0) == placeholder.Number("idx", 0)
	})
	return cascade{e, cmp.Or(onLayout, find(s.layout, isOfKind)), find(s.master, isOfKind)}, kind
}

func (s *slide) paint(sh *shape) {
	own := sh.element.Child("p:spPr")
	if own.Child("a:grpFill") == nil {
		filled := slices.IndexFunc(sh.inherited, func(e *xmltree.Element) bool { _, found := s.fillIn(e.Child("p:spPr")); return found })
		sh.fill = s.shapeFill(sh.inherited[max(0, filled)].Child("p:spPr"), sh.element.Child("p:style"))
	}
	sh.setPicture(cmp.Or(sh.element.Child("p:blipFill"), own.Child("a:blipFill")), sh.targets)
	if isOn(sh.element.Attr("useBgFill")) {
		sh.fill = s.pictureColor(s.shapes[0], sh.box).Over(s.shapes[0].fill).Over(page.White)
	}
	sh.outline = outlineOf(sh.inherited.within("p:spPr"))
}

// readingOrder puts the title first, and the rest row by row from the top.
func (s *slide) readingOrder() []*shape {
	const sameRow = 12 // points
	shapes := slices.Clone(s.shapes[1:])
	slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(a.box.Top(), b.box.Top()) })
	for start, end := 0, 1; start < len(shapes); start, end = end, end+1 {
		for end < len(shapes) && shapes[end].box.Top()-shapes[start].box.Top() < sameRow {
			end++
		}
		slices.SortStableFunc(shapes[start:end], func(a, b *shape) int { return cmp.Compare(a.box.Left(), b.box.Left()) })
	}
	// Placeholders come in the author's order, which keeps each column of a comparison together.
	var places []int
	var bodies []*shape
	for i, sh := range shapes {
		if sh.kind == "body" {
			places, bodies = append(places, i), append(bodies, sh)
		}
	}
	slices.SortFunc(bodies, func(a, b *shape) int { return a.layer - b.layer })
	for i, place := range places {
		shapes[place] = bodies[i]
	}
	if title := slices.IndexFunc(shapes, func(sh *shape) bool { return sh.kind == "title" }); title > 0 {
		return slices.Concat(shapes[title:title+1], shapes[:title], shapes[title+1:])
	}
	return shapes
}
