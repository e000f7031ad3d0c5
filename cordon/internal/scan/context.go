package scan

import (
	"iter"
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// cuesBefore returns the tags of up to count words before i.
func (s *scanner) cuesBefore(i, count int) lexicon.Tags {
	var tags lexicon.Tags
	for range count {
		w := s.before(i)
		if w.shape == absent {
			break
		}
		tags |= s.cueTags(w)
		i = w.start
	}
	return tags
}

// labelBefore returns the tags of the words that directly name the value at i,
// as in "passport number: " or "my SSN is ".
func (s *scanner) labelBefore(i int) lexicon.Tags {
	var tags lexicon.Tags
	for range 4 {
		if ascii.At(s.text, i-1) == ',' {
			break
		}
		w := s.before(i)
		if w.shape == absent || !ascii.All(s.text[w.end:i], func(c byte) bool { return c != ',' && c != ';' && c != masked }) {
			break
		}
		tags |= s.cueTags(w)
		if !w.is(lexicon.Filler) {
			break
		}
		i = w.start
	}
	return tags
}

// cueTags returns the tags of a word, or of every part of a field's name.
func (s *scanner) cueTags(w word) lexicon.Tags {
	if w.shape != mixed && w.shape != coded {
		return w.tags
	}
	var tags lexicon.Tags
	for part := range partsOf(s.spelling(w)) {
		tags |= s.lexicon.Lookup(part)
	}
	return tags
}

// partsOf splits snake_case and camelCase.
func partsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(name); {
			end := ascii.Skip(name, ascii.Skip(name, i, ascii.IsUpper), ascii.IsLower)
			if end > i && !yield(name[i:end]) {
				return
			}
			i = max(end, i+1)
		}
	}
}

// isGlued reports whether text[start:end] is part of a path, a host's name or an expression.
func (s *scanner) isGlued(start, end int) bool {
	left, right := ascii.At(s.text, start-1), ascii.At(s.text, end)
	return ascii.OneOf(left, `/\@$#%`) || left == '.' && ascii.IsLower(ascii.At(s.text, start-2)) ||
		ascii.OneOf(right, "(=/") || right == '.' && ascii.IsLetter(ascii.At(s.text, end+1))
}

// startsSentence reports whether a capital on w is explained by its place.
func (s *scanner) startsSentence(w word) bool {
	return strings.ContainsAny(s.gap(s.before(w.start), w), ".!?:\n\"“*|•#>\\[(—–-")
}

// isForeign reports whether the words round text[start:end] are mostly not
// English. An unlisted word then says nothing by being unlisted.
func (s *scanner) isForeign(start, end int) bool {
	balance := 0
	for range 5 {
		left, right := s.before(start), s.after(end)
		for _, w := range [...]word{left, right} {
			switch {
			case w.shape != lower || w.size() < 2:
			case w.is(lexicon.Function) && w.size() > 2:
				balance -= 2
			case w.is(lexicon.Common) && w.size() > 3:
				balance--
			case !w.is(lexicon.Common | lexicon.Given):
				balance++
			}
		}
		if balance <= -3 {
			return false
		}
		start, end = left.start, right.end
	}
	return balance >= 2
}
