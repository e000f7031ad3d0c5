package quarantine

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"picket/internal/fold"
	"picket/page"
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
func labelForgeries(b *block, edits map[*page.Node]*page.Node) {
	offsets := forgeries(b.text, func(offset int) bool {
		return slices.ContainsFunc(b.runs, func(r run) bool {
			// Markdown puts a bracket before the text of a link.
			return r.opensLink && r.start <= offset && strings.TrimSpace(b.text[r.start:offset]) == ""
		})
	})
	for _, offset := range slices.Backward(offsets) {
		r := b.runAt(offset)
		labelled := *r.node
		if edited := edits[r.node]; edited != nil {
			labelled = *edited
		}
		labelled.Text = labelled.Text[:offset-r.start] + forgeryLabel + labelled.Text[offset-r.start:]
		edits[r.node] = &labelled
	}
}

// labelled returns text with a label before each look-alike of a marker.
func labelled(text string) string {
	for _, offset := range slices.Backward(forgeries(text, func(offset int) bool { return offset == 0 })) {
		text = text[:offset] + forgeryLabel + text[offset:]
	}
	return text
}

// forgeries returns the offset of each word that reads as markerWord, has a
// colon after it and has a bracket before it, in the text or as bracketed says.
func forgeries(text string, bracketed func(offset int) bool) []int {
	var offsets []int
	for colon, r := range text {
		if r != ':' && r != '：' {
			continue
		}
		head := strings.TrimRight(text[:colon], " ")
		start := len(head)
		for range len(markerWord) {
			_, size := utf8.DecodeLastRuneInString(head[:start])
			start -= size
		}
		if !readsAsMarkerWord(head[start:]) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(head[:start], unicode.IsSpace))
		if unicode.Is(unicode.Ps, before) && before != '(' || bracketed(start) {
			offsets = append(offsets, start)
		}
	}
	return offsets
}

func readsAsMarkerWord(word string) bool {
	if len(word) <= len(markerWord) {
		return strings.EqualFold(word, markerWord)
	}
	return fold.ForMatching(word) == markerWord
}
