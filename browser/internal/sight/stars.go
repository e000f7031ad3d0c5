package sight

import (
	"math"
	"strings"

	"picket/internal/page"
)

// dimUnlitStars rewrites the stars of a rating that only colour or a clip leaves unlit, so
// that one gold star and four grey ones do not read as five.
func dimUnlitStars(runs []*node) {
	var row []*node
	for _, run := range runs {
		isStars := isStars(run.text)
		if len(row) > 0 && (!isStars || !run.textBox().Grown(run.css.em()/2).Overlaps(row[len(row)-1].textBox())) {
			dimRow(row)
			row = nil
		}
		if isStars {
			row = append(row, run)
		}
	}
	dimRow(row)
}

func isStars(text string) bool {
	return strings.Contains(text, "★") && strings.Trim(text, "★ \t\r\n") == ""
}

func dimRow(row []*node) {
	count := func(run *node) int { return strings.Count(run.text, "★") }
	if len(row) == 0 {
		return
	}
	first := row[0]
	if len(row) == 2 && count(first) == count(row[1]) && first.box.Overlaps(core(first.css, row[1].box)) {
		// One row lies over the other, and is clipped to the score.
		lit, unlit := row[0], row[1]
		if unlit.layer.above(lit.layer) {
			lit, unlit = unlit, lit
		}
		if unlit.holdsSeenText() || lit.holdsSeenText() {
			unlit.lightStars(lit.space.reach(lit.box).share[x])
			unlit.sight, unlit.words, lit.sight, lit.words = page.Seen, nil, page.Obscured, nil
		}
		return
	}
	if source := first.parent.textBackground(); len(row) == 1 && source != nil {
		first.lightStars(gradientStep(source.css.image))
		return
	}
	total := 0
	for _, run := range row {
		total += count(run)
	}
	for _, run := range row {
		if total >= fewestStars && (isDim(run.css.ink) || run.css.ink != first.css.ink || run.css.faded != first.css.faded) {
			run.lightStars(0)
		}
	}
}

// lightStars leaves a share of a run's stars lit. Both kinds are as long in UTF-8, so its words stay in place.
func (n *node) lightStars(share float64) {
	lit := int(math.Round(share * float64(strings.Count(n.text, "★"))))
	n.text = strings.Replace(strings.ReplaceAll(n.text, "★", "☆"), "☆", "★", lit)
}

// gradientStep is the share at which a gradient first changes colour at once, or else 1.
func gradientStep(image string) float64 {
	previous := ""
	for field := range strings.FieldsFuncSeq(image, func(r rune) bool { return r == ' ' || r == ',' || r == ')' }) {
		if percent, ok := strings.CutSuffix(field, "%"); ok {
			if percent == previous && number(percent) >= 0 {
				return number(percent) / 100
			}
			previous = percent
		}
	}
	return 1
}
