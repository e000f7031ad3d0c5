package screen

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"picket/keeper"
	"picket/quarantine"
)

const markerStart = "[picket: "

var markerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(markerStart) + `(withheld w\d+|redacted [^\]\n]*)\]`)
})

func hasMarker(text string) bool {
	return strings.Contains(text, keeper.MarkerPrefix) || quarantine.HasMarker(text)
}

// markersIn returns the start and end of each marker.
func markersIn(text string) [][]int {
	if !strings.Contains(text, markerStart) {
		return nil
	}
	return markerPattern().FindAllStringIndex(text, -1)
}

// withheldKind stands beside cordon's kinds of value.
const withheldKind = "withheld"

// removal is what one marker stands for.
type removal struct {
	text string
	// isUnknown is set for a value of the vault, and for a marker with two meanings.
	isUnknown bool
	// How the text was written: inside a string of JSON, or as a number.
	isQuoted, isNumber bool
	// isStored is set once a read has shown that the source holds it.
	isStored bool
	// labels are what stood before a value on its line. Under any other it could be read back undetected.
	labels map[string]bool
}

// markers are those of one source, such as a file. One text has one marker in all its results.
type markers struct {
	mu       sync.Mutex
	removals map[string]*removal // by marker
	byText   map[[2]string]string
	counts   map[string]int // by kind
	size     int
}

func newMarkers() *markers {
	return &markers{removals: map[string]*removal{}, byText: map[[2]string]string{}, counts: map[string]int{}}
}

// mark returns the marker for a text that is taken out.
func (m *markers) mark(kind, text string) string {
	marker := m.byText[[2]string{kind, text}]
	if marker != "" {
		return marker
	}
	for marker == "" || m.removals[marker] != nil {
		m.counts[kind]++
		marker = markerOf(kind, m.counts[kind])
	}
	const overhead = 256
	text = strings.Clone(text)
	m.removals[marker], m.byText[[2]string{kind, text}] = &removal{text: text}, marker
	m.size += len(text) + overhead
	return marker
}

func markerOf(kind string, number int) string {
	switch {
	case kind == withheldKind:
		return quarantine.Marker("w" + strconv.Itoa(number))
	case number > 1:
		kind += " " + strconv.Itoa(number)
	}
	return keeper.MarkerPrefix + kind + "]"
}

// reserve notes the markers that text already has: the vault's, or with isLiteral the source's own words.
func (m *markers) reserve(text string, isLiteral bool) {
	for _, at := range markersIn(text) {
		marker := strings.Clone(text[at[0]:at[1]])
		if m.removals[marker] == nil {
			m.removals[marker] = &removal{text: marker}
			m.size += 2 * len(marker)
		}
		r := m.removals[marker]
		r.isUnknown = r.isUnknown || r.text != marker || !isLiteral
	}
}

// expand puts the values back into a passage that is about to be withheld as a whole.
func (m *markers) expand(passage string) (expanded string, isWhole bool) {
	isWhole = true
	expanded = markerPattern().ReplaceAllStringFunc(passage, func(marker string) string {
		if r := m.removals[marker]; r != nil && !r.isUnknown {
			return r.text
		}
		isWhole = false
		return marker
	})
	return expanded, isWhole
}

// noteShown records where the markers stand in a text that the agent gets.
func (m *markers) noteShown(text string, isStored bool) {
	for _, at := range markersIn(text) {
		marker := text[at[0]:at[1]]
		r := m.removals[marker]
		if r == nil || r.text == marker && !r.isUnknown {
			continue
		}
		r.isStored = r.isStored || isStored
		if strings.HasPrefix(marker, keeper.MarkerPrefix) {
			if r.labels == nil {
				r.labels = map[string]bool{}
			}
			r.labels[labelBefore(text, at[0])] = true
		}
	}
}

// lineBefore returns the end of the line that leads up to i.
func lineBefore(text string, i int) string {
	const reach = 256
	line := text[max(0, i-reach):i]
	return line[strings.LastIndexByte(line, '\n')+1:]
}

// labelBefore returns the last word before i on its line, which survives reformatting.
func labelBefore(text string, i int) string {
	isGap := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }
	line := strings.TrimRightFunc(markerPattern().ReplaceAllString(lineBefore(text, i), ""), isGap)
	return strings.Clone(line[len(strings.TrimRightFunc(line, func(r rune) bool { return !isGap(r) })):])
}
