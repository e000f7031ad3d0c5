package sight

import (
	"context"
	"slices"
	"strings"

	"picket/internal/page"
)

// mostOfAWord is the share of a word's width that must be in view for it to count.
const mostOfAWord = 0.85

// prove settles what facts can settle. It measures as little as it may: whole
// blocks first, then the lines of those in doubt, then the words of those.
func (s *measurement) prove(ctx context.Context) error {
	if _, err := s.measureLines(ctx, s.illegible); err != nil {
		return err
	}
	blocks, loose := gatherTextBlocks(s.runs)
	loose, err := s.measureLines(ctx, loose)
	if err != nil {
		return err
	}
	var refined []*node
	for _, l := range blocks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		refined = append(refined, l.prove()...)
	}
	for _, l := range blocks {
		l.ink.box = l.proved
	}
	if refined, err = s.measureLines(ctx, refined); err != nil {
		return err
	}
	var mixed []*node
	for _, run := range append(loose, refined...) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if run.sight = proveLines(run, run.lines); run.sight == page.Undecided {
			mixed = append(mixed, run)
		}
	}
	return s.proveWords(ctx, mixed)
}

// proveLines returns the sight on which all of the boxes agree, or Undecided.
func proveLines(run *node, lines []box) page.Sight {
	if len(lines) == 0 {
		return page.NotRendered
	}
	var agreed page.Sight
	for i, line := range lines {
		sight := proveLine(run, line)
		if sight == page.Undecided || i > 0 && sight != agreed {
			return page.Undecided
		}
		agreed = sight
	}
	return agreed
}

func proveLine(run *node, line box) page.Sight {
	l := run.css
	if l.scrollDriven {
		return page.Undecided
	}
	b := core(l, line)
	r := run.space.reach(b)
	switch {
	case r.none() && l.inkSpread == 0 && l.textShadow == "":
		return r.beyond
	case run.words != nil && l.level() && (r.share[x] < mostOfAWord || r.share[y] < 0.5):
		return r.beyond
	case run.words == nil && !r.whole(), r.share[y] < 1, !r.exact:
		return page.Undecided
	case l.doubtful || run.risky || !l.plainLetters() || l.textShadow != "" && l.closeShadow() == nil || l.tight() && run.linesCollide():
		return page.Undecided
	case !run.fitsClamps():
		return page.Undecided
	}
	c := coverOf(run, b)
	if !c.clear() {
		return page.Undecided
	}
	if shadow := l.closeShadow(); shadow != nil {
		// A shadow can make letters legible, which only pixels show. Here it counts only against them.
		const opposite = 15 // the contrast of a shadow that can only set the letters off
		c.under, c.rough = append(c.under, shadow.Faded(l.faded)), c.rough || page.Contrast(*shadow, l.ink) < opposite
	}
	return sightOn(run, b, c)
}

// core is the part of a line that the bodies of its letters fill.
func core(l *computedStyle, line box) box {
	size := line.Size()
	if !l.level() || l.warped {
		return line.Grown(-0.15 * min(size[x], size[y]))
	}
	margin := point{min(0.15*l.em(), 0.3*size[x]), max(0, size[y]/2-0.25*l.em())}
	return line.Inset(margin, margin)
}

// fitsClamps reports whether a run is all that its line clamps hold, and has no more lines than they allow.
func (n *node) fitsClamps() bool {
	for inner := n; inner.parent.css.clamped; inner = inner.parent {
		l := inner.parent.css
		isOther := func(c *node) bool { return c != inner && (!c.isRun() || strings.Trim(c.text, " \t\r\n") != "") }
		if l.mostLines != 0 && !(float64(len(n.lines)) <= l.mostLines) || l.spaces != "collapse" || slices.ContainsFunc(inner.parent.children, isOther) {
			return false
		}
	}
	// A line of other spaces would have no box among the run's.
	return !n.css.clamped || strings.TrimSpace(n.text) == strings.Trim(n.text, " \t\r\n")
}

func (n *node) linesCollide() bool {
	for i := 1; i < len(n.lines); i++ {
		if n.lines[i-1].Overlaps(core(n.css, n.lines[i])) {
			return true
		}
	}
	return false
}

// proveWords judges runs word by word, and words that an edge cuts letter by letter.
func (s *measurement) proveWords(ctx context.Context, runs []*node) error {
	var words, letters []*word
	for _, run := range runs {
		words = append(words, run.split()...)
	}
	if err := s.proveEach(ctx, words); err != nil {
		return err
	}
	for _, run := range runs {
		var finer []*word
		for _, w := range run.words {
			if w.isCut() {
				parts := w.divide(1)
				finer, letters = append(finer, parts...), append(letters, parts...)
			} else {
				finer = append(finer, w)
			}
		}
		run.words = finer
	}
	return s.proveEach(ctx, letters)
}

func (s *measurement) proveEach(ctx context.Context, words []*word) error {
	if err := s.measureWords(ctx, words); err != nil {
		return err
	}
	for _, w := range words {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if w.sight = proveLines(w.run, w.boxes); w.sight == page.Undecided && w.tooSmall() {
			w.sight = page.TooSmall
		}
	}
	return nil
}

// isCut reports whether the side of some box hides a part of the word.
func (w *word) isCut() bool {
	if w.sight != page.Clipped && w.sight != page.OffScreen || w.run.pseudo() != "" || !w.run.css.level() {
		return false
	}
	return slices.ContainsFunc(w.boxes, func(line box) bool {
		r := w.run.space.reach(core(w.run.css, line))
		return r.share[x] > 0 && r.share[y] == 1
	})
}

// measureLines measures runs and records their ink as painters. It returns them
// without the marks, which are judged later.
func (s *measurement) measureLines(ctx context.Context, runs []*node) ([]*node, error) {
	runs, marks := setAsideMarks(runs)
	s.marks = append(s.marks, marks...)
	for _, f := range s.frames {
		if err := f.measureGenerated(ctx, runs); err != nil {
			return nil, err
		}
	}
	spans := make([]*word, len(runs))
	for i, run := range runs {
		spans[i] = run.whole()
	}
	if err := s.measureWords(ctx, spans); err != nil {
		return nil, err
	}
	for i, run := range runs {
		run.lines, run.box = spans[i].boxes, bounds(spans[i].boxes...)
		run.paintLines()
	}
	return runs, nil
}
