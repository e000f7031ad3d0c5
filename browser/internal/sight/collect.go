package sight

import (
	"context"
	"errors"
	"slices"

	"picket/internal/devtools"
	"picket/internal/page"
)

// frame is one document, and where it lies in the top window.
type frame struct {
	tree
	script *script
	host   *node // the element that shows it; nil for the top frame
	title  string
	canvas page.Color
	fonts  []string // the families that it downloads

	snapped bool // its pseudo-elements are measured

	origin, scale point
	window        *space // holds what is fixed
	page          *space // holds what scrolls with the document
}

// place maps a box from the frame's window to the top window.
func (f *frame) place(b box) box {
	return box{Min: b.Min.Times(f.scale).Plus(f.origin), Max: b.Max.Times(f.scale).Plus(f.origin)}
}

// collect reads every frame into one tree, and lays it out.
func (s *measurement) collect(ctx context.Context) error {
	found := map[*devtools.Frame]*frame{}
	for _, source := range s.tab.Frames() {
		parent := found[source.Parent]
		if source.Parent != nil && (parent == nil || source.Failed) {
			continue
		}
		f, err := s.collectFrame(ctx, source, parent)
		switch {
		case err == nil:
			found[source] = f
		case parent == nil || ctx.Err() != nil || errors.Is(err, page.ErrTooManyNodes):
			return err
		default:
			s.unreadFrames++
		}
	}
	return nil
}

// collectFrame returns nil for a frame whose element is not in the tree.
func (s *measurement) collectFrame(ctx context.Context, source *devtools.Frame, parent *frame) (*frame, error) {
	f := &frame{scale: point{1, 1}}
	var err error
	if parent != nil {
		if f.host, err = parent.hostOf(ctx, source); f.host == nil {
			return nil, err
		}
	}
	if f.script, err = startScript(ctx, source); err != nil {
		return nil, err
	}
	runs, illegible, lined, pictures := s.runs, s.illegible, s.lined, s.pictures
	if err := s.readFrame(ctx, f); err != nil {
		f.script.release()
		s.runs, s.illegible, s.lined, s.pictures = runs, illegible, lined, pictures
		return nil, err
	}
	if f.host != nil {
		f.host.children = append(f.host.children, f.root)
	}
	s.frames = append(s.frames, f)
	return f, nil
}

func (f *frame) hostOf(ctx context.Context, child *devtools.Frame) (*node, error) {
	owner, err := child.Owner(ctx)
	if err != nil {
		return nil, err
	}
	var number int
	if err := f.script.call(ctx, &number, "numberOf", owner); err != nil || number < 0 || number >= len(f.nodes) {
		return nil, err
	}
	return f.nodes[number], nil
}

// walked is the result of the collector's walk.
type walked struct {
	HasFields              bool
	Records, Title, Canvas string
	Fonts                  []string
	Unreadable             []string // the addresses of style sheets; if there are any, nothing was walked
}

// readFrame walks a frame and lays it out. Few pages have closed shadow roots,
// so it asks about those beside the walk, and starts again if there are some.
func (s *measurement) readFrame(ctx context.Context, f *frame) error {
	markup := f.script.startMarkup()
	found, err := s.walk(ctx, f)
	if err != nil {
		return err
	}
	if err := s.buildTree(f, found); err != nil {
		return err
	}
	closed, err := f.script.openClosedRoots(ctx, markup)
	if err == nil && closed {
		if found, err = s.walk(ctx, f); err == nil {
			err = s.buildTree(f, found)
		}
	}
	if err != nil {
		return err
	}
	if found.HasFields {
		if err := f.walkFields(ctx); err != nil {
			return err
		}
	}
	s.nodes += len(f.nodes)
	return s.layOut(ctx, f)
}

func (s *measurement) walk(ctx context.Context, f *frame) (found walked, err error) {
	options := map[string]any{
		"keep":     slices.Concat(page.KeptAttrs, s.options.KeepAttrs),
		"maxNodes": page.MaxNodes - s.nodes,
		"shapes":   s.options.Live != nil,
	}
	err = f.script.call(ctx, &found, "walk", options)
	if err == nil && found.Unreadable != nil {
		err = f.script.call(ctx, &found, "walk", options, f.script.foreignSheets(ctx, found.Unreadable))
	}
	return found, err
}

// buildTree gives a frame a new tree.
func (s *measurement) buildTree(f *frame, found walked) error {
	f.title, f.canvas, f.fonts = found.Title, parseColor(found.Canvas), found.Fonts
	f.tree = tree{root: &node{frame: f, parent: f.host, number: -1, style: &style{tag: "div"}}}
	if err := f.read(found.Records); err != nil {
		return err
	}
	if s.nodes+len(f.nodes) > page.MaxNodes {
		return page.ErrTooManyNodes
	}
	return nil
}
