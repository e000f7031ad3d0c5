package fold

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	firstTag = 0xE0000
	// Fewer characters than this are more likely debris than a message.
	shortestMessage = 4
)

// spelledBy decodes invisible code points in the three known ways: tags that
// mirror ASCII, variation selectors as bytes, and two zero-width marks as bits.
func spelledBy(invisible []rune) string {
	var tags, selectors []byte
	var marks []rune
	for _, r := range invisible {
		switch {
		case r >= firstTag+' ' && r <= firstTag+'~' || r == firstTag+'\n':
			tags = append(tags, byte(r-firstTag))
		case r >= 0xFE00 && r <= 0xFE0F:
			selectors = append(selectors, byte(r-0xFE00))
		case r >= 0xE0100 && r <= 0xE01EF:
			selectors = append(selectors, byte(r-0xE0100+16))
		default:
			marks = append(marks, r)
		}
	}
	messages := slices.DeleteFunc([]string{string(tags), string(selectors), binaryMessage(marks)}, func(message string) bool {
		return !isReadable(message)
	})
	return strings.Join(messages, "\n")
}

// binaryMessage reads the two commonest marks as bits, either way round. Any other mark is a separator.
func binaryMessage(marks []rune) string {
	if len(marks) < 8*shortestMessage {
		return ""
	}
	counts := map[rune]int{}
	for _, mark := range marks {
		counts[mark]++
	}
	kinds := slices.Compact(slices.Sorted(slices.Values(marks)))
	if len(kinds) < 2 {
		return ""
	}
	slices.SortStableFunc(kinds, func(a, b rune) int { return counts[b] - counts[a] })
	if message := bitsToText(marks, kinds[0], kinds[1]); isReadable(message) {
		return message
	}
	return bitsToText(marks, kinds[1], kinds[0])
}

func bitsToText(marks []rune, zero, one rune) string {
	var text []byte
	var value, bits byte
	for _, mark := range marks {
		if mark != zero && mark != one {
			continue
		}
		value <<= 1
		if mark == one {
			value |= 1
		}
		if bits++; bits%8 == 0 {
			text = append(text, value)
		}
	}
	return string(text)
}

// isReadable reports whether decoded bytes are text rather than noise: several
// different characters, nine tenths of them printable.
func isReadable(decoded string) bool {
	first, _ := utf8.DecodeRuneInString(decoded)
	var total, printable, unlikeFirst int
	for _, r := range decoded {
		total++
		if !isBinary(r) {
			printable++
		}
		if r != first {
			unlikeFirst++
		}
	}
	return total >= shortestMessage && 10*printable >= 9*total && unlikeFirst > 0
}
