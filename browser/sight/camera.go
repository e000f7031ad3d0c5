package sight

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/page"
)

// camera scrolls the page, changes its ink and photographs it.
type camera struct {
	*survey
	deadline time.Time
	scrolled map[*space]point
}

// target is a word and where it is in the window now.
type target struct {
	*word
	now []box
}

// scrollTo scrolls the given spaces from where they were found, and all others back to there.
func (c *camera) scrollTo(ctx context.Context, scrolls map[*space]point) error {
	for s := range c.scrolled {
		c.scrolled[s] = point{}
	}
	maps.Copy(c.scrolled, scrolls)
	offsets := map[*frame][]map[string]any{}
	for s, by := range c.scrolled {
		scale := s.owner.look.transform.scale()
		to := s.owner.offset.plus(point{by[x] / scale[x], by[y] / scale[y]})
		offsets[s.owner.frame] = append(offsets[s.owner.frame], map[string]any{"node": s.owner.number, "left": to[x], "top": to[y]})
	}
	c.scrolled = map[*space]point{}
	maps.Copy(c.scrolled, scrolls)
	for f, list := range offsets {
		if err := f.script.call(ctx, nil, "scroll", list); err != nil {
			return err
		}
	}
	return nil
}

// examine judges words of one frame that are in the window.
func (c *camera) examine(ctx context.Context, words []*word) error {
	f := words[0].run.frame
	targets, err := c.locate(ctx, f, words)
	if err != nil {
		return err
	}
	var area box
	for _, t := range targets {
		if seen := bounds(t.now...).grown(2).within(c.top().root.box); area.empty() {
			area = seen
		} else if !seen.empty() {
			area = bounds(area, seen)
		}
	}
	batches := map[int][]target{}
	var before *image.RGBA
	if !area.empty() {
		if before, err = c.photograph(ctx, f, area); err != nil {
			return err
		}
	}
	for _, t := range targets {
		// A box of one colour needs no second look.
		if before == nil || !t.hasContrast(before) {
			t.sight = page.Obscured
		} else {
			batches[t.batch] = append(batches[t.batch], t)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(batches)) {
		if err := c.compare(ctx, f, batches[number], area, before); err != nil {
			return err
		}
	}
	return nil
}

func (c *camera) compare(ctx context.Context, f *frame, batch []target, area box, before *image.RGBA) error {
	if time.Now().After(c.deadline) {
		return nil
	}
	if err := f.script.call(ctx, nil, "ink", inkChanges(batch)); err != nil {
		return err
	}
	after, err := c.photograph(ctx, f, area)
	if err != nil {
		return err
	}
	if err := f.script.call(ctx, nil, "ink", []inkChange{}); err != nil {
		return err
	}
	again := before
	if c.nearPicture(batch) {
		// An animated image changes by itself, and could pass for the words under it.
		if again, err = c.photograph(ctx, f, area); err != nil {
			return err
		}
	}
	for _, t := range batch {
		if t.sight = page.Obscured; t.lostLetters(before, after) && t.keptStill(before, again) {
			t.sight = page.Seen
		}
	}
	return nil
}

func (c *camera) nearPicture(batch []target) bool {
	return slices.ContainsFunc(c.pictures, func(picture *node) bool {
		movesApart := picture.sticky != nil || picture.around.scroller() != batch[0].scroller()
		return slices.ContainsFunc(batch, func(t target) bool {
			if movesApart {
				return !t.run.layer.above(picture.layer) && picture.box.size()[x] > t.run.look.em()
			}
			return picture.box.overlaps(bounds(t.boxes...))
		})
	})
}

// locate measures words again, since sticky and scroll-driven ones do not move with the rest.
func (c *camera) locate(ctx context.Context, f *frame, words []*word) ([]target, error) {
	now, err := f.asScrolled(ctx)
	if err != nil {
		return nil, err
	}
	var targets []target
	var written []*word
	for _, w := range words {
		if w.run.pseudo() == "" {
			written = append(written, w)
			continue
		}
		var shift point
		for s := w.run.space; s != nil; s = s.parent {
			shift = shift.plus(c.scrolled[s])
		}
		if sticky := w.run.sticky; sticky != nil && sticky.style.pseudo == "" {
			measured, err := f.script.measure(ctx, "elements", []int{4*sticky.number + wantBox})
			if err != nil {
				return nil, err
			}
			shift = sticky.box.lo.minus(now.place(measured.box()).lo)
		}
		t := target{word: w}
		for _, b := range w.boxes {
			t.now = append(t.now, b.movedBack(shift))
		}
		targets = append(targets, t)
	}
	found, err := now.boxesOf(ctx, written)
	for i := range found {
		targets = append(targets, target{written[i], found[i]})
	}
	return targets, err
}

// asScrolled returns a copy of the frame that knows where it is in the window now.
func (f *frame) asScrolled(ctx context.Context) (*frame, error) {
	if f.host == nil {
		return f, nil
	}
	parent, err := f.host.frame.asScrolled(ctx)
	if err != nil {
		return nil, err
	}
	measured, err := parent.script.measure(ctx, "elements", []int{4*f.host.number + wantFrame})
	if err != nil {
		return nil, err
	}
	now := *f
	now.origin, now.scale = readFramePlace(measured, parent.place(measured.box()))
	return &now, nil
}

// photograph returns a part of the window, in the window's coordinates. A frame
// of another process draws in its own time, so for that it waits for two alike.
func (c *camera) photograph(ctx context.Context, f *frame, area box) (*image.RGBA, error) {
	const mostTries = 5
	part := pixelsOf(area)
	request, corner, err := c.frameShot(ctx, part)
	if err != nil {
		return nil, err
	}
	shot, err := c.capture(ctx, request)
	for try := 1; err == nil && f.script.Session != c.tab.Session() && try < mostTries; try++ {
		previous := shot
		if shot, err = c.capture(ctx, request); bytes.Equal(shot, previous) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(part)
	draw.Draw(picture, part, decoded, part.Min.Sub(corner), draw.Src)
	return picture, nil
}

// frameShot asks for as little of the window as holds a part of it, and says where that starts.
func (c *camera) frameShot(ctx context.Context, part image.Rectangle) (proto.PageCaptureScreenshot, image.Point, error) {
	request := proto.PageCaptureScreenshot{OptimizeForSpeed: true}
	// A clip counts from the document's corner, which is uncertain if it scrolls backwards.
	if c.top().root.least != (point{}) || part.Empty() {
		return request, image.Point{}, nil
	}
	measured, err := c.top().script.measure(ctx, "window")
	measured.box()
	offset := readScrolling(measured).offset
	request.Clip = &proto.PageViewport{
		X: offset[x] + float64(part.Min.X), Y: offset[y] + float64(part.Min.Y), Width: float64(part.Dx()), Height: float64(part.Dy()), Scale: 1,
	}
	return request, part.Min, err
}

func (c *camera) capture(ctx context.Context, request proto.PageCaptureScreenshot) ([]byte, error) {
	c.screenshots++
	var shot struct{ Data []byte }
	err := c.tab.Session().Do(ctx, request, &shot)
	return shot.Data, err
}

func pixelsOf(b box) image.Rectangle {
	b = b.within(everywhere)
	return image.Rect(int(math.Round(b.lo[x])), int(math.Round(b.lo[y])), int(math.Round(b.hi[x])), int(math.Round(b.hi[y])))
}
