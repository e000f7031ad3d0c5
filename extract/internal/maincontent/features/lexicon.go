package features

import (
	"iter"
)

// Lexicon says of a word how much more (up to 1) or less (down to -1) of the
// text that it comes with is main content than is usual on the same page.
type Lexicon map[Word]float32

// nameSalt keeps a word in a class apart from the same word in text.
const nameSalt Word = 0x9e3779b9

// Mention is a word and the passages that it comes with.
type Mention struct {
	Word       Word
	First, End int
}

// Mentions yields what a Lexicon is learned from: the words in the names of
// elements, and the first words of passages.
func (s *Survey) Mentions() iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		for i, source := range s.Elements {
			for _, word := range s.elements[i].words {
				if !yield(Mention{word ^ nameSalt, source.First, source.End}) {
					return
				}
			}
		}
		for i := range s.texts {
			for _, word := range s.texts[i].words {
				if !yield(Mention{word, i, i + 1}) {
					return
				}
			}
		}
	}
}

// verdict sums up a Lexicon's scores for some words.
type verdict struct {
	lowest, highest, sum, count float32
}

func (v *verdict) add(score float32) {
	v.lowest, v.highest = min(v.lowest, score), max(v.highest, score)
	v.sum += score
	v.count++
}

func (v *verdict) mean() float32 { return ratio(v.sum, v.count) }

func (s *Survey) addLexicon(t *table, lexicon Lexicon) {
	words := make([]verdict, len(s.texts))
	for i := range words {
		for _, word := range s.texts[i].words {
			words[i].add(lexicon[word])
		}
	}
	t.add(func(i int) byte { return signedShare(2 * words[i].mean()) })
	t.addShifted(t.last(), 1)
	t.add(func(i int) byte { return signedShare(2 * words[i].lowest) })
	t.add(func(i int) byte { return signedShare(2 * words[i].highest) })
	headings := s.headingsAbove()
	t.add(func(i int) byte { return signedShare(2 * words[headings[i]].mean()) })

	// near lets each named ancestor count for less than the one inside it.
	const fading = 0.6
	all, near := make([]verdict, len(s.elements)), make([]float32, len(s.elements))
	for i, source := range s.Elements {
		var own verdict
		for _, word := range s.elements[i].words {
			if score, known := lexicon[word^nameSalt]; known {
				own.add(score)
			}
		}
		all[i], near[i] = all[source.Parent], near[source.Parent]
		if own.count > 0 {
			score := (own.lowest + own.highest + own.mean()) / 2
			all[i].add(score)
			near[i] = fading*near[i] + score
		}
	}
	holder := func(i int) int { return s.texts[i].holder }
	t.add(func(i int) byte { return signedShare(2 * all[holder(i)].lowest) })
	t.add(func(i int) byte { return signedShare(2 * all[holder(i)].highest) })
	t.add(func(i int) byte { return signedShare(all[holder(i)].sum / 2) })
	t.add(func(i int) byte { return signedShare(near[holder(i)]) })
	mean := ratio(totalsOf(len(s.texts), func(i int) float32 { return s.texts[i].prose * all[holder(i)].sum }).all(), s.prose.all())
	t.add(func(i int) byte { return signedShare(all[holder(i)].sum - mean) })
}
