package layout

import (
	"strings"
	"unicode"
)

// vocabulary is the words of the pages so far, in lower case. It tells a hyphen that is
// part of a word from one that only breaks it at the end of a line.
type vocabulary struct {
	known             map[string]bool
	lines, hyphenated int // of prose in the first pages, and those of them that end in a hyphen
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || r == '-' }

func (v *vocabulary) learn(p *Page) {
	for _, plane := range p.planes {
		for _, f := range plane.fragments {
			first := true // it may be the tail of a broken word
			for word := range strings.FieldsFuncSeq(f.text.plain(), func(r rune) bool { return !isInWord(r) }) {
				if !first && len(word) < 40 {
					v.known[strings.ToLower(word)] = true
				}
				first = false
			}
		}
	}
}

func (v *vocabulary) countLine(plain string) {
	const prose = 6 // words
	if hasWords(plain, prose) {
		if v.lines++; lastRune(plain) == '-' || lastRune(plain) == '‐' {
			v.hyphenated++
		}
	}
}

// neverBreaksWords reports whether as few lines end in a hyphen as compounds alone would explain.
func (v *vocabulary) neverBreaksWords() bool {
	const linesToAHyphen = 40
	return v.lines > linesToAHyphen*max(1, v.hyphenated)
}

// The English words that most often open and close a compound with a hyphen.
const (
	compoundHeads = " self non well long short high low full part half cross third first second last one two three four five six ten twenty thirty forty fifty " +
		"real open large small right left so best user year state world "
	compoundTails = " term based free known level scale specific related driven oriented party wide friendly defined old up off out to of the and line style only aware "
	// These words mean something else after "re-" than after "re".
	repeatable = " sign signed signing cover covered covering form formed creation create sort sorted lease leased press present count store collect mark move solve strain treat serve pose sent pay "
)

// breaksWord reports whether the hyphen that ends a line is there only because a word was broken.
func (v *vocabulary) breaksWord(before, after string) bool {
	head := strings.TrimSuffix(before[len(strings.TrimRightFunc(before, isInWord)):], "-")
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, isInWord))]
	isCapitals := head == strings.ToUpper(head) && tail == strings.ToUpper(tail)
	if len(head) < 2 || len(tail) < 2 || !isCapitals && (!unicode.IsLower(firstRune(tail)) || !unicode.IsLower(lastRune(head))) {
		return false
	}
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	switch {
	case v.known[head+tail] != v.known[head+"-"+tail]:
		return v.known[head+tail]
	case v.neverBreaksWords():
		return false
	case strings.Contains(head+tail, "-"), isCapitals, head == "re" && strings.Contains(repeatable, " "+tail+" "), head == "co" && strings.HasPrefix(tail, "o"):
		return false
	case strings.Contains(compoundTails, " "+tail+" "), strings.Contains(compoundHeads, " "+head+" ") && (len(tail) > 4 || v.known[tail]):
		return false
	}
	return !v.known[head] || !v.known[tail] || len(head) < 4 || len(tail) < 4
}

// breaksAddress reports whether a line ends within a web address, given the first letter of the next.
func breaksAddress(before string, next rune) bool {
	word := strings.TrimLeft(before[strings.LastIndexByte(before, ' ')+1:], "(<")
	isAddress := strings.HasPrefix(word, "http:") || strings.HasPrefix(word, "https:") || strings.HasPrefix(word, "www.")
	return isAddress && strings.ContainsRune(".:_=?&#", lastRune(word)) && (next == '/' || unicode.IsLower(next))
}

// joinLines returns the text of lines that wrap. One that is cut well short keeps its line break.
func (v *vocabulary) joinLines(lines []textLine, keepsBreaks bool) (joined text) {
	for i := range lines {
		l, separator := &lines[i], " "
		if i > 0 {
			before := &lines[i-1]
			last, first := lastRune(before.plain), firstRune(l.plain)
			switch {
			case keepsBreaks && before.room > 0.3*before.width && !before.runsInto(l) && !before.isFull(l):
				separator = "\n"
			case (last == '-' || last == '‐') && !strings.HasSuffix(before.plain, " -") && !strings.HasPrefix(l.plain, "and ") && !strings.HasPrefix(l.plain, "or "):
				end := &joined[len(joined)-1]
				if separator = ""; last == '‐' {
					end.text = strings.TrimSuffix(end.text, "‐") + "-"
				}
				if end.style&Monospace == 0 && v.breaksWord(strings.TrimSuffix(before.plain, string(last))+"-", l.plain) {
					end.text = strings.TrimSuffix(end.text, "-")
				}
			case isUnspaced(last) || isUnspaced(first), breaksAddress(before.plain, first), strings.ContainsRune("—–/", last) && !strings.HasSuffix(before.plain, " "+string(last)):
				separator = ""
			}
		}
		joined = joined.joined(separator, l.text)
	}
	return joined
}
