package browser

import (
	"context"
	"errors"

	"picket/browser/internal/control"
	"picket/browser/internal/sight"
	"picket/internal/page"
)

// largestPicture is the longest side, in pixels, that models take.
const largestPicture = 8000

const notePictureCut page.Note = "The page is larger than a picture can be, so its end is left out."

// Picture is a screenshot without the ink of unseen text. What its Document
// withholds, and its Masks, have yet to be painted over.
type Picture struct {
	*page.Document
	PNG   []byte
	Area  page.Rect   // the part of the document that it shows
	Masks []page.Rect // passwords, and unseen text whose ink could not be taken out
}

// Picture photographs the window of the current tab, or the whole page, or the control with a ref.
func (s *Session) Picture(ctx context.Context, ref string, full bool) (picture *Picture, err error) {
	err = s.run(ctx, func(ctx context.Context) error {
		var target *Target
		if ref != "" {
			if target, err = s.reveal(ctx, ref); err != nil {
				return err
			}
		}
		if err := s.current.loadFailure(); err != nil {
			return err
		}
		s.view = nil // the script's nodes are now this measurement's
		doc, err := s.measure(ctx, sight.Options{Screenshot: true, Live: func(ctx context.Context, live *sight.Live) (err error) {
			picture, err = s.photograph(ctx, live, target, full)
			return err
		}})
		if err == nil && picture != nil {
			picture.Document = doc
		}
		return err
	})
	if err == nil && picture == nil {
		err = errors.New("the page went away while it was photographed")
	}
	return picture, err
}

func (s *Session) reveal(ctx context.Context, ref string) (*Target, error) {
	t := s.current
	target, err := s.controls.ByRef(ref, t.cdp)
	if err == nil {
		err = s.thaw(ctx)
	}
	if err == nil {
		err = target.Reveal(ctx)
	}
	if err == nil {
		t.page.BeginStep(ctx)
		err = s.awaitStep(ctx, true)
	}
	return target, err
}

func (s *Session) photograph(ctx context.Context, live *sight.Live, target *Target, full bool) (*Picture, error) {
	const margin = 8
	located, err := s.controls.Locate(ctx, s.current.cdp, live, target)
	if err != nil {
		return nil, err
	}
	area, whole := live.Window()
	switch {
	case target != nil && located.Target.Empty():
		return nil, control.ErrStale
	case target != nil:
		area = located.Target.Grown(margin).Intersect(whole)
	case full:
		area = whole
	case !onlyImage(live.Document).Empty():
		area = onlyImage(live.Document).Intersect(whole)
	}
	limit := page.Rect{Min: area.Min, Max: area.Min.Plus(page.Point{2 * page.WindowWidth, largestPicture})}
	if !limit.Holds(area) {
		live.Document.Notes = append(live.Document.Notes, notePictureCut)
	}
	picture := &Picture{Area: area.Intersect(limit)}
	picture.PNG, picture.Masks, err = live.Picture(ctx, picture.Area)
	picture.Masks = append(picture.Masks, located.Passwords...)
	return picture, err
}

// onlyImage returns the box of an image that is all of a page, as at an image's address.
func onlyImage(doc *page.Document) page.Rect {
	for n := range doc.Root.All() {
		if n.Tag == "body" && len(n.Children) == 1 && n.Children[0].Tag == "img" {
			return n.Children[0].Box
		}
	}
	return page.Rect{}
}
