package style

import (
	"math"
	"slices"

	"picket/internal/static/css"
)

// patience is how many seconds an animation may last and still be judged by its end.
const patience = 10

// animation sums up all the animations of an element by their worst case.
type animation struct {
	names           []string
	duration, delay float64
	count           float64
	holds           css.Truth // the last keyframe stays
	backwards       bool
	paused          bool
	scrolls         bool
}

// keyframes is a @keyframes rule.
type keyframes struct {
	all, last []*block
	truth     css.Truth
}

func (a *animation) settles() bool {
	return !a.paused && !a.scrolls && a.duration*a.count+a.delay <= patience
}

func defineAnimation(t *table) {
	names := func(suffix string) string { return "animation" + suffix + " -webkit-animation" + suffix }
	anyBut := func(plain string) parser[bool] {
		return anyValue(func(v css.Value) bool { return v.Kind != css.Delim && v.Keyword() != plain })
	}
	define(t, names("-name"), func(c *Computed) *[]string { return &c.animation.names }, parseAnimationNames)
	define(t, names("-duration"), func(c *Computed) *float64 { return &c.animation.duration }, parseLongest).tolerate()
	define(t, names("-delay"), func(c *Computed) *float64 { return &c.animation.delay }, parseLongest).tolerate()
	define(t, names("-iteration-count"), func(c *Computed) *float64 { return &c.animation.count }, parseCount).tolerate()
	define(t, names("-fill-mode"), func(c *Computed) *css.Truth { return &c.animation.holds }, parseFillMode)
	define(t, names("-direction"), func(c *Computed) *bool { return &c.animation.backwards }, anyBut("normal"))
	define(t, names("-play-state"), func(c *Computed) *bool { return &c.animation.paused }, anyBut("running"))
	define(t, "animation-timeline animation-trigger", func(c *Computed) *bool { return &c.animation.scrolls }, anyBut("auto"))
	t.shorthand(names(""), "animation-name animation-duration animation-delay animation-iteration-count"+
		" animation-fill-mode animation-direction animation-play-state", expandAnimation)
}

func parseAnimationNames(_ *environment, values []css.Value) ([]string, css.Reading) {
	var names []string
	for _, part := range css.Split(values, ",") {
		if len(part) != 1 || part[0].Kind != css.Ident && part[0].Kind != css.String {
			return nil, css.Invalid
		}
		if part[0].Keyword() != "none" {
			names = append(names, part[0].Text)
		}
	}
	return names, exactIf(names == nil)
}

func parseLongest(_ *environment, values []css.Value) (float64, css.Reading) {
	longest := 0.0
	for _, v := range values {
		switch {
		case v.Kind == css.Dimension && v.Text == "s":
			longest = max(longest, v.Number)
		case v.Kind == css.Dimension && v.Text == "ms":
			longest = max(longest, v.Number/1000)
		case v.Kind == css.Function:
			longest = math.MaxInt32
		}
	}
	return longest, css.Exact
}

// parseCount reads a count that does not end on a whole cycle as endless.
func parseCount(_ *environment, values []css.Value) (float64, css.Reading) {
	count := 0.0
	for _, v := range values {
		if v.Kind == css.Number && v.Number >= 1 && v.Number == math.Trunc(v.Number) {
			count = max(count, v.Number)
		} else if !v.IsDelim(",") {
			return math.Inf(1), css.Exact
		}
	}
	return count, css.Exact
}

func parseFillMode(_ *environment, values []css.Value) (css.Truth, css.Reading) {
	modes := css.Split(values, ",")
	holds := func(mode []css.Value) bool { return css.Among("forwards both", css.Keyword(mode)) }
	switch {
	case !slices.ContainsFunc(modes, holds):
		return css.No, css.Exact
	case len(slices.DeleteFunc(modes, holds)) == 0:
		return css.Yes, css.Exact
	}
	return css.Maybe, css.Exact
}

// The longhands of "animation", in the order of its definition.
const (
	namePart = iota
	durationPart
	delayPart
	countPart
	fillPart
	directionPart
	statePart
	easingPart
)

func expandAnimation(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	parts := make([][]css.Value, easingPart+1)
	for _, one := range css.Split(values, ",") {
		var found [easingPart + 1][]css.Value
		for i, v := range one {
			part := animationPart(v)
			if part == durationPart && found[part] != nil {
				part = delayPart
			}
			if found[part] != nil {
				return nil, css.Unknown
			}
			found[part] = one[i : i+1]
		}
		if found[fillPart] == nil {
			found[fillPart] = identifier("none")
		}
		appendLayer(parts, found[:])
	}
	return parts, css.Exact
}

func animationPart(v css.Value) int {
	switch keyword := v.Keyword(); {
	case v.Kind == css.Dimension || v.Kind == css.Function && v.Text == "calc":
		return durationPart
	case v.Kind == css.Number || keyword == "infinite":
		return countPart
	case css.Among("forwards backwards both", keyword):
		return fillPart
	case css.Among("normal reverse alternate alternate-reverse", keyword):
		return directionPart
	case css.Among("running paused", keyword):
		return statePart
	case css.Among("linear ease ease-in ease-out ease-in-out step-start step-end", keyword),
		v.Kind == css.Function && css.Among("cubic-bezier steps linear", v.Text):
		return easingPart
	}
	return namePart
}

// animated returns what the animations of c leave applied once they have run.
func (r *Resolver) animated(c *Computed) []match {
	var matches []match
	a := &c.animation
	for _, name := range a.names {
		for _, frames := range r.keyframes[name] {
			blocks, truth := frames.last, min(a.holds, frames.truth)
			if !a.settles() || a.backwards && truth != css.No {
				blocks, truth = frames.all, css.Maybe
			}
			for _, b := range blocks {
				if truth != css.No {
					matches = append(matches, match{block: b, origin: animationOrigin, maybe: truth == css.Maybe})
				}
			}
		}
	}
	return matches
}
