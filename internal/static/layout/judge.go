package layout

import (
	"context"

	"picket/internal/page"
	"picket/internal/slab"
	"picket/internal/static/style"
)

// Images says what is known of the image at an address. One that is not loaded has a zero Fill.
type Images func(url string) Picture

type judge struct {
	images Images
	proved bool

	shortest, tallest float64 // bounds on the length of the page
	window            windowSource
	order             int32
	pull              pull
	followsFloat      bool        // the box being placed may reach under a float
	lastGroup         *Box        // of the last run
	length            float64     // how far down the content so far reaches
	parts             []page.Rect // where there is something to see

	runs        []*run
	slab        slab.Of[run]
	patches     patches
	comparisons int
	backgrounds map[*style.Computed]Fill
	verdicts    map[colors]verdict
	lastColors  colors
	lastVerdict verdict
}

// Judge sets the Sight of every run and image below root. It reports whether
// all the verdicts are proved, so that a browser would give the same.
func Judge(ctx context.Context, root *Box, images Images) (proved bool, err error) {
	j := &judge{
		images: images, proved: true, patches: patches{bands: map[int][]*patch{}},
		backgrounds: map[*style.Computed]Fill{}, verdicts: map[colors]verdict{},
	}
	root.measure(space{width: page.WindowWidth, height: page.WindowHeight, columns: 1})
	j.shortest, j.tallest = root.pageLength()
	window := page.RectAt(0, 0, page.WindowWidth, page.WindowHeight)
	j.parts = []page.Rect{window}
	everywhere := viewport{clip: page.RectAt(0, 0, far, far), limit: far}
	j.placeDocument(root, setting{viewport: everywhere, zoom: 1, opacity: 1, veil: page.Seen}, window, false)
	reached := page.WorthScrolling(window, j.parts)
	for i, r := range j.runs {
		if i%1024 == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		if len(j.parts) > 1 && !r.pinned && (r.area.Left() > reached.Right() || r.area.Bottom() > reached.Bottom()+page.WindowHeight) {
			j.decide(r.box, page.Undecided) // it lies beyond screens of emptiness
			continue
		}
		j.decide(r.box, j.legibility(r))
	}
	return j.proved && !j.patches.loose && len(j.parts) == 1, nil
}

func (j *judge) decide(b *Box, sight page.Sight) {
	b.Node.Sight = sight
	// Only layout can say which words of a run are out of view.
	j.proved = j.proved && sight != page.Undecided && sight != page.Clipped && sight != page.OffScreen
}
