package lexicon

import (
	"iter"
	"math"
)

const spellingBuckets = 1 << 15

// spelling is a naive Bayes model of how names are spelled, against other
// words. Each bucket holds the log odds of the letter sequences that hash to it.
type spelling [spellingBuckets]float32

// learnSpelling trains the model on the lists, so it follows when they change.
func learnSpelling(words map[string]Tags) *spelling {
	var names, others [spellingBuckets]float32
	var nameTotal, otherTotal float32
	for word, tags := range words {
		counts, total := &others, &otherTotal
		if tags.Has(Given | Surname) {
			counts, total = &names, &nameTotal
		} else if !tags.Has(Common | Proper) {
			continue
		}
		for bucket := range sequences(word) {
			counts[bucket]++
			*total++
		}
	}
	// A sequence that neither list has is foreign to English, so it leans to a name.
	const nameSmoothing, otherSmoothing = 0.4, 1
	model := new(spelling)
	for i := range model {
		odds := (names[i] + nameSmoothing) / (others[i] + otherSmoothing) * otherTotal / nameTotal
		model[i] = float32(math.Log(float64(odds)))
	}
	return model
}

// sequences yields a bucket for each three bytes of a word, its ends included.
func sequences(word string) iter.Seq[uint32] {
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
	var sum float32
	for bucket := range sequences(string(key)) {
		sum += l.spelling[bucket]
	}
	return sum / float32(len(key)+1)
}
