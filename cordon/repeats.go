package cordon

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/cordon/internal/scan"
	"picket/internal/ascii"
)

// A value is indexed by its first headSize bytes, and known by its first keySize.
const (
	headSize = 3
	keySize  = 96
)

// repeats finds values again where nothing else gives them away: a password
// without its label, or a family name without the given one.
type repeats struct {
	values  map[string]knownValue
	lengths map[uint32][]int // of the keys with that head, ascending
	heads   []uint64         // a Bloom filter of the heads, which spares most words a look-up
}

type knownValue struct {
	text string
	kind scan.Kind
}

func (r *repeats) clone() repeats {
	return repeats{maps.Clone(r.values), maps.Clone(r.lengths), slices.Clone(r.heads)}
}

func (r *repeats) learn(text string, spans []Span) {
	for _, span := range spans {
		r.learnValue(text[span.Start:span.End], span.Kind)
	}
}

func (r *repeats) learnValue(value string, kind scan.Kind) {
	const shortestNumber = 7
	switch {
	case kind == scan.Person:
		parts := strings.Fields(value)
		if len(parts) > 1 {
			r.add(value, kind)
		}
		for _, part := range parts {
			if scan.IsDistinctive(part) {
				r.add(part, kind)
			}
		}
	case isWord(value) && scan.IsOrdinary(value):
		// Removing "postgres" wherever it stands would spoil the text, and show what the password is.
	case len(value) >= shortestNumber || !ascii.All(value, ascii.IsDigit):
		r.add(value, kind)
		// A value that was restored into JSON comes back in that form.
		r.add(escapeJSON(value), kind)
	}
}

func (r *repeats) add(value string, kind scan.Kind) {
	key := value[:min(len(value), keySize)]
	if _, known := r.values[key]; known || len(key) < headSize {
		return
	}
	if r.values == nil {
		r.values, r.lengths = map[string]knownValue{}, map[uint32][]int{}
		r.heads = make([]uint64, filterWords)
	}
	value = strings.Clone(value) // or the whole text would be kept
	r.values[value[:len(key)]] = knownValue{value, kind}
	word, bit := filterPlace(key)
	r.heads[word] |= bit
	head := headOf(key)
	if at, listed := slices.BinarySearch(r.lengths[head], len(key)); !listed {
		// Clones share the old slice, so it is replaced and not changed.
		r.lengths[head] = slices.Insert(slices.Clip(r.lengths[head]), at, len(key))
	}
}

const filterWords = 512

func headOf(text string) uint32 { return uint32(text[2]) | uint32(text[1])<<8 | uint32(text[0])<<16 }

func filterPlace(text string) (word int, bit uint64) {
	hash := headOf(text) * 2654435761 // 2^32 over the golden ratio, which spreads near values apart
	return int(hash >> 17 % filterWords), 1 << (hash >> 26)
}

// addTo returns spans together with the known values between them.
func (r *repeats) addTo(spans []Span, text string) []Span {
	if len(r.values) == 0 {
		return spans
	}
	var repeated []Span
	for start, end := range gaps(spans, len(text)) {
		for i := start; i+headSize <= end; i++ {
			if word, bit := filterPlace(text[i:]); r.heads[word]&bit != 0 && isBoundary(text, i) {
				if span, ok := r.matchAt(text, i, end); ok {
					repeated = append(repeated, span)
					i = span.End - 1
					continue
				}
			}
			if ascii.IsAlnum(text[i]) && ascii.At(text, i-1) != '\\' {
				// No value starts inside a word, or with the space after one.
				if i = ascii.Skip(text, i, ascii.IsAlnum); ascii.At(text, i) != ' ' {
					i--
				}
			}
		}
	}
	usedAsName := map[string]bool{}
	for _, span := range repeated {
		if value := text[span.Start:span.End]; setOf(span.Kind) == Secrets && isWord(value) && namesSomething(text, span) {
			usedAsName[value] = true
		}
	}
	repeated = slices.DeleteFunc(repeated, func(span Span) bool { return usedAsName[text[span.Start:span.End]] })
	return inOrder(spans, repeated)
}

// matchAt returns the longest known value at start that stops by limit.
func (r *repeats) matchAt(text string, start, limit int) (Span, bool) {
	for _, length := range slices.Backward(r.lengths[headOf(text[start:])]) {
		end := start + length
		if end > limit || length < keySize && !isBoundary(text, end) {
			continue
		}
		value, known := r.values[text[start:end]]
		if !known {
			continue
		}
		for end < limit && end-start < len(value.text) && text[end] == value.text[end-start] {
			end++
		}
		for end < limit && !utf8.RuneStart(text[end]) {
			end++
		}
		return Span{Start: start, End: end, Kind: value.kind}, true
	}
	return Span{}, false
}

// isBoundary reports whether i is outside every word.
func isBoundary(text string, i int) bool {
	if left, right := ascii.At(text, i-1), ascii.At(text, i); left|right < utf8.RuneSelf {
		afterEscape := ascii.At(text, i-2) == '\\'
		return !ascii.IsAlnum(left) || !ascii.IsAlnum(right) || afterEscape
	}
	left, _ := utf8.DecodeLastRuneInString(text[:i])
	right, _ := utf8.DecodeRuneInString(text[i:])
	isSpelled := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsDigit(r) }
	return utf8.RuneStart(ascii.At(text, i)) && (!isSpelled(left) || !isSpelled(right))
}

func isWord(value string) bool { return ascii.All(value, ascii.IsLetter) }

// namesSomething reports whether a word is part of a path, a host or an image, or is
// given as a user or a database. A password that is also such a name is a mere word.
func namesSomething(text string, word Span) bool {
	left, right, next := ascii.At(text, word.Start-1), ascii.At(text, word.End), ascii.At(text, word.End+1)
	if left == '/' || ascii.OneOf(right, "/:._-") && ascii.IsAlnum(next) {
		return true
	}
	const longestKey = 32
	lead := text[max(0, word.Start-longestKey):word.Start]
	key := strings.TrimRight(lead, ` "':=`)
	endsKey := func(ending string) bool { return strings.HasSuffix(strings.ToLower(key), ending) }
	return strings.ContainsAny(lead[len(key):], ":=") && slices.ContainsFunc([]string{"user", "name", "db", "database", "host", "image"}, endsKey)
}

// gaps yields the start and end of each stretch of a text outside spans.
func gaps(spans []Span, length int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		done := 0
		for _, span := range spans {
			if !yield(done, span.Start) {
				return
			}
			done = span.End
		}
		yield(done, length)
	}
}

// inOrder joins two ordered lists of spans that do not overlap.
func inOrder(spans, more []Span) []Span {
	if len(more) == 0 {
		return spans
	}
	all := slices.Concat(spans, more)
	slices.SortFunc(all, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return all
}
