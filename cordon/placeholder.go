package cordon

import (
	"iter"
	"strings"

	"picket/cordon/internal/scan"
	"picket/internal/ascii"
)

// longestPlaceholder is more than any kind and number need.
const longestPlaceholder = 32

func isPlaceholderByte(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) || c == '_' }

// placeholdersIn yields the start and end of each [KIND_1] in text.
func placeholdersIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; ; {
			next := strings.IndexByte(text[i:], '[')
			if next < 0 {
				return
			}
			start := i + next
			i = ascii.Skip(ascii.Window(text, start, longestPlaceholder), start+1, isPlaceholderByte)
			number := ascii.SkipBack(text, i, ascii.IsDigit)
			if ascii.At(text, i) == ']' && number < i && text[number-1] == '_' && !yield(start, i+1) {
				return
			}
		}
	}
}

func kindOf(placeholder string) scan.Kind {
	return scan.Kind(placeholder[1:strings.LastIndexByte(placeholder, '_')])
}

func isPlaceholder(text string) bool {
	for start, end := range placeholdersIn(text) {
		return start == 0 && end == len(text)
	}
	return false
}

// CutUnfinished splits one piece of a stream before an ending that the next
// piece could make into a placeholder.
func CutUnfinished(piece string) (finished, unfinished string) {
	tail := max(0, len(piece)-longestPlaceholder)
	open := strings.LastIndexByte(piece[tail:], '[')
	if open < 0 || !ascii.All(piece[tail+open+1:], isPlaceholderByte) {
		return piece, ""
	}
	return piece[:tail+open], piece[tail+open:]
}
