package lexicon

import (
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

const spellingBuckets = 1 << 15

// spelling is a naive Bayes model of how names are spelled, against other
// words. Each bucket holds the log odds of the letter sequences that hash to it.
type spelling [spellingBuckets]float32

// learnSpelling trains the model on the lists, so it follows when they change.
func (l *Lexicon) learnSpelling(words []string) {
	var names, others [spellingBuckets]float32
	var nameTotal, otherTotal float32
	var buffer [longestWord]byte
	for _, word := range words {
		tags := l.Lookup(word)
		counts, total := &others, &otherTotal
		if tags.Has(Given | Surname) {
			counts, total = &names, &nameTotal
		} else if !tags.Has(Common | Proper) {
			continue
		}
		for bucket := range sequences(fold(buffer[:0], word)) {
			counts[bucket]++
			*total++
		}
	}
	// A sequence that neither list has is foreign to English, so it leans to a name.
	const nameSmoothing, otherSmoothing = 0.4, 1
	for i := range l.spelling {
		odds := (names[i] + nameSmoothing) / (others[i] + otherSmoothing) * otherTotal / nameTotal
		l.spelling[i] = float32(math.Log(float64(odds)))
	}
}

// sequences yields a bucket for each three bytes of a word, its ends included.
func sequences(word []byte) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		recent := uint32(' ')
		for i := range len(word) + 1 {
			next := byte(' ')
			if i < len(word) {
				next = word[i]
			}
			recent = (recent<<8 | uint32(next)) & 0xffffff
			if !yield(recent * 2654435761 >> 17) {
				return
			}
		}
	}
}

// NameLikeness scores the spelling of a word: above zero it is more like the
// listed names than like other words, and few words lie beyond one either way.
func (l *Lexicon) NameLikeness(word string) float32 {
	var buffer [longestWord]byte
	key := fold(buffer[:0], word)
	if first, _ := utf8.DecodeRune(key); !unicode.Is(unicode.Latin, first) {
		return 0 // The lists say too little about other scripts.
	}
	var sum float32
	for bucket := range sequences(key) {
		sum += l.spelling[bucket]
	}
	likeness := sum / float32(len(key)+1)
	// English has few accents, and families many.
	if hasFamilyAffix(string(key)) || !strings.EqualFold(string(key), word) {
		return max(likeness, 0) + 0.5
	}
	if l.isCompound(key) {
		return min(likeness, -0.5)
	}
	return likeness
}

// isCompound reports whether key is two ordinary words, as many brands are.
func (l *Lexicon) isCompound(key []byte) bool {
	const shortestPart = 4
	for cut := shortestPart; cut <= len(key)-shortestPart; cut++ {
		if l.lookupFolded(key[:cut]).Has(Common) && l.lookupFolded(key[cut:]).Has(Common) {
			return true
		}
	}
	return false
}

func hasFamilyAffix(key string) bool {
	const shortestStem = 3
	for _, suffix := range familySuffixes {
		if len(key) >= len(suffix)+shortestStem && strings.HasSuffix(key, suffix) {
			return true
		}
	}
	return strings.HasPrefix(key, "mc") || strings.HasPrefix(key, "o'") || strings.HasPrefix(key, "o’")
}

var familySuffixes = [...]string{
	"son", "sen", "dottir", "strom", "qvist", "gaard", "gren", "berg", "nen", "mann", "stein", "meyer", "meier",
	"ov", "ev", "ova", "eva", "enko", "chuk", "vich", "vic", "wicz", "czyk", "ski", "ska", "sky", "slav", "slaw", "escu",
	"poulos", "akis", "oglu", "yan", "shvili", "dze", "zadeh", "ez", "elli", "etti", "ucci", "moto", "mura", "kawa",
}
