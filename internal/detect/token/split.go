package token

import (
	"strings"
	"unicode/utf8"
)

// longestWord is in bytes. A longer run without a space is split a part at a time.
const longestWord = 255

// A split is the cheapest way to spell the rest of a word: its first piece, that piece's bytes, and the cost of it all.
type split struct {
	id   ID
	size uint8
	cost int32
}

// appendTokens adds the tokens of one line. Like the encoder's own tokenizer, it spells a word that
// is not one piece with those that cost least. The first includes the space before the word.
func (v *Vocabulary) appendTokens(ids []ID, line string) []ID {
	var splits [longestWord + 1]split
	space := v.child(0, ' ')
	for word := range strings.SplitSeq(line, " ") {
		for from := space; word != ""; from = 0 {
			part := firstPart(word)
			word = word[len(part):]
			if id := v.whole(from, part); id != None {
				ids = appendUnlessRepeated(ids, id)
				continue
			}
			splits[len(part)] = split{}
			for at := len(part) - 1; at >= 0; at-- {
				splits[at] = v.cheapest(0, part[at:], splits[at:])
			}
			for at, next := 0, v.cheapest(from, part, splits[:]); next.id != None; next = splits[at] {
				ids = appendUnlessRepeated(ids, next.id)
				at += int(next.size)
			}
		}
	}
	return ids
}

func firstPart(word string) string {
	if len(word) <= longestWord {
		return word
	}
	size := longestWord
	for size > longestWord-utf8.UTFMax && !utf8.RuneStart(word[size]) {
		size--
	}
	return word[:size]
}

// whole returns the piece that continues from node with all of text, or None. Most words are one piece.
func (v *Vocabulary) whole(node uint32, text string) ID {
	for i := range len(text) {
		if node = v.child(node, text[i]); node == 0 {
			return None
		}
	}
	return v.piece(node)
}

// cheapest returns the split of text whose first piece continues from node, given the split from each later byte.
func (v *Vocabulary) cheapest(node uint32, text string, rest []split) split {
	spelt := func(id ID, size int) split { return split{id, uint8(size), int32(v.costs[id]) + rest[size].cost} }
	_, firstRune := utf8.DecodeRuneInString(text)
	best := spelt(Unknown, firstRune)
	if node != 0 { // The space is a piece by itself too.
		best = spelt(v.piece(node), 0)
	}
	for i := range len(text) {
		if node = v.child(node, text[i]); node == 0 {
			break
		}
		if id := v.piece(node); id != None {
			if other := spelt(id, i+1); other.cost <= best.cost {
				best = other
			}
		}
	}
	return best
}

// appendUnlessRepeated drops a piece that follows itself twice. Rules of dashes and the like would fill a window with nothing.
func appendUnlessRepeated(ids []ID, id ID) []ID {
	if n := len(ids); n >= 2 && ids[n-1] == id && ids[n-2] == id {
		return ids
	}
	return append(ids, id)
}
