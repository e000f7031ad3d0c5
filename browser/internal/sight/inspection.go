package sight

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/page"
)

// tallestScreenshot bounds an inspection's picture of the page.
const tallestScreenshot = 12000

// locateHidden measures the runs that their style alone hides, so that a report can point at them.
func (s *measurement) locateHidden(ctx context.Context) error {
	var hidden []*word
	for _, f := range s.frames {
		for _, n := range f.nodes {
			if n.isRun() && n.css != nil && n.css.unrendered == page.Undecided && n.sight != page.Seen && n.lines == nil {
				hidden = append(hidden, n.whole())
			}
		}
	}
	if err := s.measureWords(ctx, hidden); err != nil {
		return err
	}
	for _, w := range hidden {
		w.run.box = bounds(w.boxes...)
	}
	return nil
}

// screenshotPage returns a PNG of the page from its top left corner.
func (s *measurement) screenshotPage(ctx context.Context) ([]byte, error) {
	if _, err := s.tab.Show(ctx); err != nil {
		return nil, err
	}
	height := min(max(s.top().root.total[y], page.WindowHeight), tallestScreenshot)
	var shot struct{ Data []byte }
	err := s.tab.Session().Do(ctx, proto.PageCaptureScreenshot{
		Clip:                  &proto.PageViewport{Width: page.WindowWidth, Height: height, Scale: 1},
		CaptureBeyondViewport: height > page.WindowHeight,
	}, &shot)
	return shot.Data, err
}
