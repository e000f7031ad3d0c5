package sight

import (
	"context"
	"image"
	"maps"
	"slices"
	"time"

	"picket/internal/page"
	"picket/internal/parallel"
)

// pixelCheck scrolls the page, changes its ink and takes screenshots.
type pixelCheck struct {
	*measurement
	deadline time.Time
	scrolled map[*space]point
	judged   func() error // waits for the last batch, which is judged while the next is captured
}

// target is a word and where it is in the window now.
type target struct {
	*word
	now []box
}

// scrollTo scrolls the given spaces from where they were found, and all others back to there.
func (c *pixelCheck) scrollTo(ctx context.Context, scrolls map[*space]point) error {
	for s := range c.scrolled {
		c.scrolled[s] = point{}
	}
	maps.Copy(c.scrolled, scrolls)
	offsets := map[*frame][]map[string]any{}
	for s, by := range c.scrolled {
		scale := s.owner.css.transform.scale()
		to := s.owner.offset.Plus(point{by[x] / scale[x], by[y] / scale[y]})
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
func (c *pixelCheck) examine(ctx context.Context, words []*word) error {
	f := words[0].run.frame
	targets, err := c.locate(ctx, f, words)
	if err != nil {
		return err
	}
	occluders, err := c.occludersNow(ctx, targets)
	if err != nil {
		return err
	}
	targets = slices.DeleteFunc(targets, func(t target) bool {
		t.hadClearView = c.hasClearView(t)
		hidden := t.isOccluded(occluders) || !bounds(t.now...).Grown(2).Overlaps(c.top().root.box)
		if hidden {
			t.sight = page.Obscured
		}
		return hidden
	})
	if len(targets) == 0 {
		return nil
	}
	area := areaOf(targets, c.top().root.box)
	shot, err := c.frame(ctx, f, area)
	if err != nil {
		return err
	}
	encoded, err := c.screenshot(ctx, shot)
	if err != nil {
		return err
	}
	before, err := shot.decode(encoded)
	if err != nil {
		return err
	}
	batches := map[int][]target{}
	for _, t := range targets {
		// A box of one colour needs no second look.
		if t.hasContrast(before) {
			batches[t.batch] = append(batches[t.batch], t)
		} else {
			t.sight = page.Obscured
		}
	}
	for _, number := range slices.Sorted(maps.Keys(batches)) {
		if err := c.compare(ctx, f, batches[number], shot, before); err != nil {
			return err
		}
	}
	return nil
}

// hasClearView reports whether a word scrolls with the page, and nothing that does not is
// near it now, nor any fixed background that it passes over. It would then look the same anywhere in the window.
func (c *pixelCheck) hasClearView(t target) bool {
	top, now, resting := c.top(), bounds(t.now...), bounds(t.boxes...)
	if c.scrollDriven || t.scroller() != top.page || t.run.sticky != nil || !top.root.box.Holds(now) {
		return false
	}
	column := now
	column.Min[y], column.Max[y] = top.root.box.Min[y], top.root.box.Max[y]
	for p := range top.window.painters.near(column) {
		if p.inner != top.page && (p.box.Overlaps(now) || p.box.Overlaps(column) && t.run.layer.above(p.node.layer)) {
			return false
		}
	}
	for p := range top.page.painters.near(resting) {
		if p.node.sticky != nil && p.box.Overlaps(resting) {
			return false
		}
	}
	return !slices.ContainsFunc(top.page.stickies, func(s sticky) bool { return s.held.Overlaps(now) })
}

// areaOf returns a box round the parts of the targets that are in a window.
func areaOf(targets []target, window box) (area box) {
	for _, t := range targets {
		area = bounds(area, bounds(t.now...).Grown(2).Intersect(window))
	}
	return area
}

// compare screenshots a batch without its ink. The verdicts are in once judged has been called.
func (c *pixelCheck) compare(ctx context.Context, f *frame, batch []target, shot shotPlan, before *image.RGBA) error {
	if time.Now().After(c.deadline) {
		return nil
	}
	if err := f.script.call(ctx, nil, "ink", inkChanges(batch)); err != nil {
		return err
	}
	after, err := c.screenshot(ctx, shot)
	if err != nil {
		return err
	}
	if err := f.script.call(ctx, nil, "ink", []inkChange{}); err != nil {
		return err
	}
	var again []byte
	if c.nearPicture(batch) {
		// An animated image changes by itself, and could pass for the words under it.
		if again, err = c.screenshot(ctx, shot); err != nil {
			return err
		}
	}
	if err := c.judged(); err != nil {
		return err
	}
	c.judged = parallel.Start(func() error { return shot.judge(batch, before, after, again) })
	return nil
}

// judge gives verdicts from the screenshots without ink and, if one was taken, with it again.
func (shot shotPlan) judge(batch []target, before *image.RGBA, inkless, reinked []byte) error {
	after, err := shot.decode(inkless)
	if err != nil {
		return err
	}
	again := before
	if reinked != nil {
		if again, err = shot.decode(reinked); err != nil {
			return err
		}
	}
	for _, t := range batch {
		if t.sight = page.Obscured; t.lostLetters(before, after) && t.keptStill(before, again) {
			t.sight, t.camouflaged = page.Seen, t.isCamouflaged(before, after)
		}
	}
	return nil
}

func (c *pixelCheck) nearPicture(batch []target) bool {
	return slices.ContainsFunc(c.pictures, func(picture *node) bool {
		movesApart := picture.sticky != nil || picture.around.scroller() != batch[0].scroller()
		return slices.ContainsFunc(batch, func(t target) bool {
			if movesApart {
				return !t.run.layer.above(picture.layer) && picture.box.Width() > t.run.css.em()
			}
			return picture.box.Overlaps(bounds(t.boxes...))
		})
	})
}

// locate measures words again, since sticky and scroll-driven ones do not move with the rest.
func (c *pixelCheck) locate(ctx context.Context, f *frame, words []*word) ([]target, error) {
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
			shift = shift.Plus(c.scrolled[s])
		}
		if sticky := w.run.sticky; sticky != nil && sticky.style.pseudo == "" {
			measured, err := f.script.measure(ctx, "elements", []int{4*sticky.number + wantBox})
			if err != nil {
				return nil, err
			}
			shift = sticky.box.Min.Minus(now.place(measured.box()).Min)
		}
		t := target{word: w}
		for _, b := range w.boxes {
			t.now = append(t.now, b.MovedBack(shift))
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
