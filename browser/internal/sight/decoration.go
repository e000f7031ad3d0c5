package sight

import (
	"context"
	"math"
	"strings"

	"picket/internal/page"
)

// Underlines, overlines and strikes are drawn along spaces and transparent letters
// too, and may lie far from their text, on another's.

const (
	// autoThickness is that of a line which sets none, in ems of the element that asks for it.
	autoThickness = 0.1
	// wavyReach is how far a wavy or double line may stray, in thicknesses.
	wavyReach = 4
)

// decoration is the most that the lines asked for by an element and its ancestors
// may be. They are drawn through descendants, whatever those set.
type decoration struct {
	lined              bool
	thickLine, farLine float64 // their thickness and offset
}

// addLine allows for the line that an element asks for, or that the browser gives it.
func (l *computedStyle) addLine(s *style) {
	line := s.value("text-decoration-line")
	byDefault := s.tag == "a" || s.tag == "u" || s.tag == "ins" || s.tag == "abbr" || s.tag == "acronym"
	if line == "none" || line == "" && !byDefault {
		return
	}
	l.lined, l.thickLine = true, max(l.thickLine, autoThickness*l.fontSize)
}

func (l *computedStyle) plainLines() bool {
	return l.thickLine <= 0.2*l.fontSize && l.farLine <= 0.5*l.fontSize
}

// linesStray reports whether a run's lines may lie where the boxes of its words do not tell.
func (n *node) linesStray() bool {
	l := n.css
	if !l.lined || n.pseudo() != "" || l.unrendered != page.Undecided || l.invisible && !l.scrollDriven {
		return false
	}
	drawn := n.text
	if l.spaces == "collapse" && l.fontSize <= largestBlockFont && l.letterSpacing+l.wordSpacing <= l.fontSize {
		drawn = strings.Trim(drawn, " \t\r\n") // what is left of these is too short to hide a word
	}
	return !l.plainLines() || l.ink.A <= bearableOpacity || drawn != strings.TrimSpace(drawn)
}

// generatesStrayLines is linesStray for a pseudo-element, whose spaces make no run.
func (n *node) generatesStrayLines() bool {
	l := n.css
	return n.generates() != "" && l.content != `""` && l.lined && !l.plainLines()
}

// paintStrayLines records where such lines may be.
func (s *measurement) paintStrayLines(ctx context.Context) error {
	var spans []*word
	for _, run := range s.lined {
		spans = append(spans, &word{run: run, end: len(run.text), units: [2]int{0, countUnits(run.text)}})
	}
	if err := s.measureWords(ctx, spans); err != nil {
		return err
	}
	for _, span := range spans {
		span.run.paintDecoration(span.boxes...)
	}
	return nil
}

func (n *node) paintDecoration(lines ...box) {
	l := n.css
	reach := spread(l.textShadow)
	if !l.plainLines() {
		reach += wavyReach*l.thickLine + l.farLine
	}
	if reach *= max(l.transform.scale()[x], l.transform.scale()[y]); math.IsNaN(reach) {
		reach = page.WindowHeight
	}
	for _, line := range lines {
		if !line.Empty() {
			n.paint(n.space, painter{box: line.Grown(reach), strength: 1})
		}
	}
}
