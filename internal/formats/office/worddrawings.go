package office

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// placement is what the parts of a drawing inherit.
type placement struct {
	shape
	look   look
	within transform2D // from the coordinates of the group that it is in
	pen    page.Point  // where its run stands
	clips  bool
	isPart bool // of a group
}

// addDrawing gives room to a drawing that stands in a line. Its text comes after the paragraph.
func (w *word) addDrawing(e *xmltree.Element, l look) {
	in := placement{shape: w.flow.holder, look: look{unseen: l.unseen, background: l.background}, within: unchanged, pen: w.flow.at}
	in.wrappedIn = w.flow.paragraph
	if inline := e.Child("wp:inline"); inline != nil && l.unseen == page.Undecided {
		in.box = w.place(boxOf(nil, inline.Child("wp:extent")).Max)
	}
	w.drawings = append(w.drawings, func() { w.drawing(e, in) })
}

func (w *word) writeDrawings() {
	drawings := w.drawings
	w.drawings = nil
	for _, write := range drawings {
		write()
	}
}

// drawing notes the shapes in a drawing, of DrawingML or of the older VML, and writes their text.
func (w *word) drawing(e *xmltree.Element, in placement) {
	if w.hasFailed() {
		return
	}
	switch e.Name {
	case "w:txbxContent":
		outer := w.flow
		w.flow = flow{holder: in.shape, cutOff: math.Inf(1)}.within(in.box, in.clips)
		w.blocks(e, &surroundings{look: in.look})
		w.flow = outer
		return
	case "wp:anchor", "wp:inline":
		in.look = in.look.hiddenIf(isOn(e.Child("wp:docPr").Attr("hidden")) || isOn(e.Attr("hidden")), page.NotRendered).hiddenIf(w.isOutOfSight(e), page.OffScreen)
		w.anchor(e, &in)
		if data := e.At("a:graphic", "a:graphicData"); data.Child("c:chart", "dgm:relIds") != nil {
			w.graphic(e, in.look)
			return
		}
	case "wpg:wgp", "wpg:grpSp":
		place := e.At("wpg:grpSpPr", "a:xfrm")
		in.moveTo(place)
		in.within, in.isPart = onto(boxOf(place.Child("a:chOff"), place.Child("a:chExt")), in.box), true
	case "wpc:wpc":
		in.within.shift, in.isPart = in.box.Min, true
	case "wps:wsp", "pic:pic":
		w.drawnShape(e, &in)
	case "v:rect", "v:roundrect", "v:oval", "v:shape", "v:image", "v:group":
		w.olderShape(e, &in)
	case "c:chart", "dgm:relIds", "w:object":
		w.out.leaveOut(noteCharts, 1)
	}
	in.look = in.look.hiddenIf(strings.HasPrefix(e.Name, "v:") && hidingStyle.MatchString(e.Attr("style")), page.NotRendered)
	for _, child := range contentOf(e) {
		w.drawing(child, in)
	}
}

func (in *placement) moveTo(place *xmltree.Element) {
	if in.isPart {
		in.box = in.within.apply(boxOf(place.Child("a:off"), place.Child("a:ext")))
	}
}

// position says where a floating shape starts along one axis.
type position struct {
	from, alignment string
	offset          float64
}

// float places a shape, which is behind the text if its layer is negative. One that text wraps round covers none of the body.
func (w *word) float(in *placement, size page.Point, positions [2]position, layer int, wraps bool) {
	const partsOfGroup = 1 << 16
	var corner page.Point
	for axis, p := range positions {
		frame := page.Rect{Min: page.Point{w.flow.left, w.flow.paragraphTop}, Max: page.Point{w.flow.right, w.flow.paragraphTop}}
		switch p.from {
		case "page", "leftMargin", "topMargin":
			frame = w.pageBox()
		case "margin":
			frame = w.textBox()
		case "rightMargin", "bottomMargin":
			frame = page.Rect{Min: w.textBox().Max, Max: w.pageBox().Max}
		case "character", "char", "line":
			frame = page.Rect{Min: in.pen, Max: in.pen}
		}
		corner[axis] = frame.Min[axis] + p.offset + anchorShares[p.alignment]*(frame.Size()[axis]-size[axis])
	}
	in.box, in.layer = page.Rect{Min: corner, Max: corner.Plus(size)}, layer*partsOfGroup
	if !wraps {
		in.wrappedIn = nil
	} else if f := &w.flow; 2*size[page.X] > f.right-f.left && corner[page.Y] < f.at[page.Y]+f.lineHeight {
		f.lineHeight = max(f.lineHeight, in.box.Bottom()-f.at[page.Y])
	}
}

func (w *word) anchor(e *xmltree.Element, in *placement) {
	const highest = 1 << 32
	if e.Name == "wp:inline" {
		return
	}
	var positions [2]position
	for axis, name := range []string{"wp:positionH", "wp:positionV"} {
		p := e.Child(name)
		positions[axis] = position{p.Attr("relativeFrom"), p.Child("wp:align").OwnText(), numberIn(p.Child("wp:posOffset")) / emusPerPoint}
	}
	layer := 1 + int(max(0, min(e.Number("relativeHeight", 0), highest)))
	if isOn(e.Attr("behindDoc")) {
		layer -= 2 * highest
	}
	w.float(in, boxOf(nil, e.Child("wp:extent")).Max, positions, layer, e.Child("wp:wrapSquare", "wp:wrapTight", "wp:wrapThrough", "wp:wrapTopAndBottom") != nil)
}

func (w *word) drawnShape(e *xmltree.Element, in *placement) {
	own, body := e.Child("wps:spPr", "pic:spPr"), e.Child("wps:bodyPr")
	in.moveTo(own.Child("a:xfrm"))
	in.outline, in.fill = outlineOf(cascade{own}), w.shapeFill(own, e.Child("wps:style"))
	in.setPicture(cmp.Or(e.Child("pic:blipFill"), own.Child("a:blipFill")), w.targets)
	in.look = in.look.hiddenIf(isOn(e.Child("wps:cNvPr").Attr("hidden")), page.NotRendered)
	in.look.color, in.look.isColored = w.colorIn(e.At("wps:style", "a:fontRef"))
	// A box with an id runs on into another.
	in.clips = body.Child("a:spAutoFit") == nil && cmp.Or(body.Attr("vert"), "horz") == "horz" && body.Attr("wrap") != "none" && e.Child("wps:txbx").Attr("id") == ""
	w.noteShape(in)
}

// noteShape keeps a shape for the second reading, in which the text that came before it is judged against it.
func (w *word) noteShape(in *placement) {
	in.look = in.look.on(in.fill)
	if in.layer += len(w.shapes) + 1; in.look.unseen == page.Undecided && len(w.shapes) < maxShapes {
		kept := in.shape
		w.shapes = append(w.shapes, &kept)
	}
}

var hidingStyle = regexp.MustCompile(`visibility:\s*hidden|display:\s*none|(?:left|top):\s*-?(?:\d{4,}|[89]\d\d)[.\d]*pt|(?:left|top):\s*-[2-9]\d\d[.\d]*pt|(?:^|;)\s*(?:width|height):\s*[0-3](?:\.\d*)?(?:pt|px|;|$)`)

func (w *word) olderShape(e *xmltree.Element, in *placement) {
	const highest = 1 << 32
	style := &xmltree.Element{}
	for declaration := range strings.SplitSeq(e.Attr("style"), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		style.Attrs = append(style.Attrs, page.Attr{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
	}
	length := func(name string) float64 { return cascade{style}.length(name, 0, 1) }
	box := page.RectAt(length("left")+length("margin-left"), length("top")+length("margin-top"), length("width"), length("height"))
	switch {
	case in.isPart:
		in.box = in.within.apply(box)
	case style.Attr("position") == "absolute":
		var positions [2]position
		for axis, name := range []string{"mso-position-horizontal", "mso-position-vertical"} {
			positions[axis] = position{style.Attr(name + "-relative"), style.Attr(name), box.Min[axis]}
		}
		wraps := !slices.Contains([]string{"", "none"}, e.Child("w10:wrap").Attr("type"))
		w.float(in, box.Size(), positions, int(max(-highest, min(style.Number("z-index", 0), highest))), wraps)
	default:
		in.box = w.place(box.Size())
	}
	if e.Name == "v:group" {
		origin := pairIn(e.Attr("coordorigin"))
		in.within, in.isPart = onto(page.Rect{Min: origin, Max: origin.Plus(pairIn(cmp.Or(e.Attr("coordsize"), "1000,1000")))}, in.box), true
		return
	}
	in.outline, in.fill, in.picture = outline{isRound: e.Name == "v:oval"}, olderFill(e), w.targets[e.Child("v:imagedata").Attr("r:id")]
	if e.Name != "v:shape" || e.Child("v:textbox", "v:imagedata") != nil {
		in.core = 1
	}
	in.isHollow, in.isHidden = in.core == 0, hidingStyle.MatchString(e.Attr("style"))
	in.clips = !in.box.Empty() && !strings.Contains(e.Child("v:textbox").Attr("style"), "mso-") && !strings.Contains(e.Child("v:textbox").Attr("style"), "layout-flow")
	w.noteShape(in)
}

func pairIn(text string) (pair page.Point) {
	first, second, _ := strings.Cut(text, ",")
	pair[0], _ = strconv.ParseFloat(strings.TrimSpace(first), 64)
	pair[1], _ = strconv.ParseFloat(strings.TrimSpace(second), 64)
	return pair
}

// olderFill is white unless the shape says otherwise.
func olderFill(e *xmltree.Element) page.Color {
	const fixedOne = 65536
	fill := e.Child("v:fill")
	if isOff(e.Attr("filled")) || isOff(fill.Attr("on")) || e.Child("v:imagedata") != nil {
		return page.Color{}
	}
	name, _, _ := strings.Cut(cmp.Or(fill.Attr("color"), e.Attr("fillcolor")), " ")
	color, found := parseColor(name)
	if !found {
		color = page.White
	}
	if parts, err := strconv.Atoi(strings.TrimSuffix(fill.Attr("opacity"), "f")); err == nil && parts > 1 {
		return color.Faded(unit(float64(parts) / fixedOne))
	}
	return color.Faded(unit(fill.Share("opacity", 1)))
}

// graphic writes a chart or a diagram, which Word draws as PowerPoint does.
func (w *word) graphic(anchor *xmltree.Element, l look) {
	s := canvasOf(w.archive, w.out, w.palette, l.paper())
	holder := &xmltree.Element{Name: "p:graphicFrame", Children: anchor.Children}
	s.addShapes(&xmltree.Element{Children: []*xmltree.Element{holder}}, shape{targets: w.targets, isOwn: true, isHidden: l.unseen != page.Undecided}, unchanged)
	s.writeShapes()
}

// isOutOfSight reports whether an anchored shape is off the page, or too small to show a letter.
func (w *word) isOutOfSight(anchor *xmltree.Element) bool {
	const emusPerTwip, widestMargin, smallest = 635, 1800, 80 // twips
	for axis, names := range [][2]string{{"wp:positionH", "cx"}, {"wp:positionV", "cy"}} {
		position := anchor.Child(names[0])
		start, size := numberIn(position.Child("wp:posOffset"))/emusPerTwip, anchor.Child("wp:extent").Number(names[1], 0)/emusPerTwip
		room := 0.0 // that may lie before what it is measured from
		switch from := position.Attr("relativeFrom"); {
		case from == "margin" || from == "column" && start < 0:
			room = widestMargin
		case from != "page":
			room = w.pageSize[axis]
		}
		if start > w.pageSize[axis] || start+size/2 < -room || size < smallest && anchor.Find("a:spAutoFit") == nil {
			return true
		}
	}
	return false
}
