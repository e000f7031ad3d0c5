package sight

import (
	"context"
	"errors"
	"slices"

	"picket/browser/devtools"
	"picket/page"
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
	return box{b.lo.times(f.scale).plus(f.origin), b.hi.times(f.scale).plus(f.origin)}
}

// collect reads every frame into one tree, and lays it out.
func (s *survey) collect(ctx context.Context) error {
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
func (s *survey) collectFrame(ctx context.Context, source *devtools.Frame, parent *frame) (*frame, error) {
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
	runs := len(s.runs)
	if err := s.readFrame(ctx, f); err != nil {
		f.script.release()
		s.runs = s.runs[:runs]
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

// readFrame walks a frame and lays it out. Few pages have closed shadow roots,
// so it asks about those meanwhile, and starts again if there are some.
func (s *survey) readFrame(ctx context.Context, f *frame) error {
	fields, err := s.walk(ctx, f)
	if err != nil {
		return err
	}
	closed, err := f.script.openClosedRoots(ctx)
	if err != nil {
		return err
	}
	if closed {
		if fields, err = s.walk(ctx, f); err != nil {
			return err
		}
	}
	insides, err := f.script.walkFields(ctx, fields)
	if err == nil {
		err = f.read(insides)
	}
	if err != nil {
		return err
	}
	s.nodes += len(f.nodes)
	return s.layOut(ctx, f)
}

// walk builds the frame's tree, and returns how many form fields hold text.
func (s *survey) walk(ctx context.Context, f *frame) (fields int, err error) {
	var walked struct {
		BadSelector            bool
		Records, Title, Canvas string
		Fields                 int
		Fonts                  []string
	}
	options := map[string]any{
		"keep":     append(slices.Clone(page.KeptAttrs), s.options.KeepAttr),
		"selector": s.options.Selector,
		"maxNodes": page.MaxNodes - s.nodes,
	}
	if err := f.script.call(ctx, &walked, "walk", options); err != nil {
		return 0, err
	}
	if walked.BadSelector {
		return 0, ErrBadSelector
	}
	f.title, f.canvas, f.fonts = walked.Title, parseColor(walked.Canvas), walked.Fonts
	f.tree = tree{root: &node{frame: f, parent: f.host, number: -1, style: &style{tag: "div"}}}
	if err := f.read(walked.Records); err != nil {
		return 0, err
	}
	if s.nodes+len(f.nodes) > page.MaxNodes {
		return 0, page.ErrTooManyNodes
	}
	return walked.Fields, nil
}
