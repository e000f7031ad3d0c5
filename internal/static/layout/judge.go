package layout

import (
	"context"

	"picket/internal/page"
	"picket/internal/slab"
	"picket/internal/static/style"
)

// Images says what the images of a page look like.
type Images interface {
	// Draws reports whether the image at an address is loaded at all.
	Draws(url string) bool
	// Look returns what is known of it. One that is not loaded has a zero Fill.
	Look(url string) Picture
}

// run is text that is neither clipped nor too small, and whose colours are still to be judged.
type run struct {
	spot
	box      *Box
	number   int
	layer    *layer
	height   float64 // of the band in a line that letters fill
	size     float64
	filtered bool
	sunken   bool
}

type judge struct {
	images Images
	proved bool

	height     float64 // of the window
	scrollable float64 // how far the page surely scrolls
	window     windowSource
	order      int

	runs        []*run
	slab        slab.Of[run]
	patches     patches
	comparisons int
	backgrounds map[*style.Computed]Fill
	verdicts    map[[2]Fill]verdict
	lastFills   [2]Fill
	lastVerdict verdict
}

// Judge sets the Sight of every run and image below root. It reports whether
// all the verdicts are proved, so that a browser would give the same.
func Judge(ctx context.Context, root *Box, images Images) (proved bool, err error) {
	j := &judge{
		images: images, proved: true, height: page.WindowHeight,
		patches:     patches{bands: map[int][]*patch{}},
		backgrounds: map[*style.Computed]Fill{}, verdicts: map[[2]Fill]verdict{},
	}
	root.measure()
	window := frame{scaleX: 1, scaleY: 1, inner: rect{right: page.WindowWidth, bottom: page.WindowHeight}, clip: rect{right: reach, bottom: reach}}
	j.placeDocument(root, setting{frame: window, zoom: 1, opacity: 1, veil: page.Seen}, false)
	for i, r := range j.runs {
		if i%1024 == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		j.decide(r.box, j.legibility(r))
	}
	return j.proved && !j.patches.loose, nil
}

func (j *judge) decide(b *Box, sight page.Sight) {
	b.Node.Sight = sight
	// Only layout can say which words of a run are out of view.
	j.proved = j.proved && sight != page.Undecided && sight != page.Clipped && sight != page.OffScreen
}
