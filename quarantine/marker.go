package quarantine

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"picket/internal/fold"
	"picket/internal/page"
)

const (
	markerWord    = "picket"
	withheldStart = "[" + markerWord + ": withheld "

	// forgeryLabel is put before page text that would read as one of Picket's markers.
	forgeryLabel = "(page text) "
)

// Marker returns the text that stands in for the withheld item with that id.
func Marker(id string) string { return withheldStart + id + "]" }

var markerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(withheldStart) + `w\d+\]`)
})

// HasMarker reports whether text holds a marker for a withheld item.
func HasMarker(text string) bool {
	return strings.Contains(text, withheldStart) && markerPattern().MatchString(text)
}

// labelForgeries adds to edits the runs of b that hold a look-alike of a marker,
// with a label inserted. Nothing is removed from them.
func (o Options) labelForgeries(b *block, edits map[*page.Node]*page.Node) {
	// Markdown puts a bracket before the text of a link.
	for offsets := o.forgeries(b.text, b.opensLinkAt); len(offsets) > 0; {
		i := b.runAt(offsets[0])
		r, count := b.runs[i], sort.Search(len(offsets), func(next int) bool { return b.runAt(offsets[next]) > i })
		edit := *r.node
		edit.Text = withLabels(edit.Text, r.start, offsets[:count])
		edits[r.node], offsets = &edit, offsets[count:]
	}
}

// labelled returns text with a label before each look-alike of a marker.
func (o Options) labelled(text string) string {
	return withLabels(text, 0, o.forgeries(text, func(offset int) bool { return offset == 0 }))
}

// withLabels puts a label at each offset in text, whose own first byte is at start.
func withLabels(text string, start int, offsets []int) string {
	var head strings.Builder
	for _, offset := range offsets {
		cut := min(offset-start, len(text)) // a look-alike may start with the space that follows a run
		head.WriteString(text[:cut] + forgeryLabel)
		text, start = text[cut:], start+cut
	}
	return head.String() + text
}

// forgeries returns the offset of each word that reads as markerWord, has a
// colon after it and has a bracket before it, in the text or as bracketed says.
func (o Options) forgeries(text string, bracketed func(offset int) bool) []int {
	offsets := controlForgeries(text, bracketed)
	for _, colon := range [...]string{":", "："} {
		for _, rest, more := strings.Cut(text, colon); more; _, rest, more = strings.Cut(rest, colon) {
			start, found := markerWordIn(strings.TrimRight(text[:len(text)-len(rest)-len(colon)], " "))
			if found && (endsInBracket(text[:start]) || bracketed(start)) && !o.isRedaction(text[max(start-1, 0):]) {
				offsets = append(offsets, start)
			}
		}
	}
	slices.Sort(offsets)
	return offsets
}

func (o Options) isRedaction(text string) bool {
	return slices.ContainsFunc(o.Redactions, func(marker string) bool { return strings.HasPrefix(text, marker) })
}

// markerWordIn returns where markerWord starts, if text ends with it.
func markerWordIn(text string) (start int, found bool) {
	start = len(text)
	for range len(markerWord) {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return start, readsAsMarkerWord(text[start:])
}

func endsInBracket(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, unicode.IsSpace))
	return unicode.Is(unicode.Ps, last) && last != '('
}

func readsAsMarkerWord(word string) bool {
	if len(word) <= len(markerWord) {
		return strings.EqualFold(word, markerWord)
	}
	return fold.ForMatching(word) == markerWord
}
