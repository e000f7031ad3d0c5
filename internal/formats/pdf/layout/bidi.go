package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"picket/internal/page"
)

// IsRightToLeft reports whether a text starts with a letter or mark of Hebrew, Arabic or their kin.
func IsRightToLeft(letters string) bool {
	r := firstRune(letters)
	return (r >= 0x590 && r <= 0x8FF || r >= 0xFB1D && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFE) && !unicode.IsDigit(r)
}

// visualOrder sorts letters from left to right, and puts each mark into the letter that it is drawn on.
func visualOrder(letters []*Letter) (bases []*Letter) {
	middle := func(l *Letter) float64 { return l.Origin[page.X] + l.Width/2 }
	byMiddle := func(l *Letter, x float64) int { return cmp.Compare(middle(l), x) }
	isMark := func(l *Letter) bool {
		return !strings.ContainsFunc(plainLetters(l.Text), func(r rune) bool { return !unicode.IsMark(r) })
	}
	if bases = slices.DeleteFunc(slices.Clone(letters), isMark); len(bases) == 0 {
		return letters
	}
	slices.SortStableFunc(bases, func(a, b *Letter) int { return byMiddle(a, middle(b)) })
	for _, l := range letters {
		if isMark(l) {
			at, _ := slices.BinarySearchFunc(bases, middle(l), byMiddle)
			if at == len(bases) || at > 0 && math.Abs(middle(bases[at-1])-middle(l)) < math.Abs(middle(bases[at])-middle(l)) {
				at--
			}
			if len(bases[at].Text) < 32 {
				bases[at].Text += plainLetters(l.Text)
			}
		}
	}
	return bases
}

func isLeftwards(s span) bool { return IsRightToLeft(s.text) }

func isLatinLike(s span) bool { return unicode.IsLetter(firstRune(s.text)) && !isLeftwards(s) }

func isDigit(s span) bool { return unicode.IsDigit(firstRune(s.text)) }

// logicalOrder puts the letters of a line, given from left to right, in the order in which they are read.
func logicalOrder(pieces []span, rightToLeft bool) {
	leftwards, latin := 0, 0
	for _, piece := range pieces {
		if isLeftwards(piece) {
			leftwards++
		} else if isLatinLike(piece) {
			latin++
		}
	}
	if rightToLeft || leftwards > latin {
		readLeftwards(pieces)
		return
	}
	eachStretch(pieces, isLeftwards, func(s span) bool { return !isLatinLike(s) }, readLeftwards)
}

// readLeftwards reverses pieces, but for the numbers and left-to-right words among them.
func readLeftwards(pieces []span) {
	slices.Reverse(pieces)
	isRightwards := func(s span) bool { return isLatinLike(s) || isDigit(s) }
	eachStretch(pieces, isRightwards, func(s span) bool { return !isLeftwards(s) }, func(stretch []span) {
		if slices.ContainsFunc(stretch, isLatinLike) {
			slices.Reverse(stretch)
			return
		}
		eachStretch(stretch, isDigit, func(s span) bool { return s.text != " " }, slices.Reverse)
	})
	faceBrackets(pieces)
}

// faceBrackets turns each bracket towards the word that it touches. Files differ in whether a mirrored one means what it looks like.
func faceBrackets(pieces []span) {
	isWord := func(i int) bool { return i >= 0 && i < len(pieces) && isAlphanumeric(firstRune(pieces[i].text)) }
	for i := range pieces {
		for _, pair := range [][]string{{"(", ")"}, {"[", "]"}} {
			switch {
			case !slices.Contains(pair, pieces[i].text) || isWord(i-1) == isWord(i+1):
			case isWord(i-1) && isLatinLike(pieces[i-1]) && i+1 < len(pieces) && slices.Contains(pair, pieces[i+1].text): // as in f()
			case isWord(i + 1):
				pieces[i].text = pair[0]
			default:
				pieces[i].text = pair[1]
			}
		}
	}
}

// eachStretch visits the longest stretches that start and end with an anchor and hold only what may lie between.
func eachStretch(pieces []span, isAnchor, mayLieBetween func(span) bool, visit func([]span)) {
	for start := 0; start < len(pieces); start++ {
		if !isAnchor(pieces[start]) {
			continue
		}
		last := start
		for i := start + 1; i < len(pieces) && mayLieBetween(pieces[i]); i++ {
			if isAnchor(pieces[i]) {
				last = i
			}
		}
		visit(pieces[start : last+1])
		start = last
	}
}
