package main

import (
	"slices"
	"strings"
	"unicode"
)

// shortestMatch is the fewest words in a row that tie page text to the reference by themselves.
const shortestMatch = 4

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
}

// alignment ties words of a page to words of its reference, each at most once.
type alignment struct {
	page, reference []string
	partner         []int // for each page word, its place in the reference or -1
	used            []bool
}

// align returns the share of each passage's words that the reference has in the same order.
func align(passages [][]string, reference []string) []float32 {
	a := alignment{page: slices.Concat(passages...), reference: reference, used: make([]bool, len(reference))}
	a.partner = slices.Repeat([]int{-1}, len(a.page))
	a.tieLongMatches()
	a.tieShortPassages(passages)

	shares, start := make([]float32, len(passages)), 0
	for i, words := range passages {
		tied := 0
		for _, partner := range a.partner[start : start+len(words)] {
			if partner >= 0 {
				tied++
			}
		}
		shares[i] = float32(tied) / float32(max(len(words), 1))
		start += len(words)
	}
	return shares
}

// tieLongMatches ties the longest common stretches first, so that of two copies
// of a text the one in its context wins.
func (a *alignment) tieLongMatches() {
	type match struct{ page, reference, length int }
	places := map[[shortestMatch]string][]int{}
	for i := 0; i+shortestMatch <= len(a.reference); i++ {
		key := [shortestMatch]string(a.reference[i:])
		places[key] = append(places[key], i)
	}
	var matches []match
	for i := 0; i+shortestMatch <= len(a.page); i++ {
		for _, j := range places[[shortestMatch]string(a.page[i:])] {
			if i > 0 && j > 0 && a.page[i-1] == a.reference[j-1] {
				continue
			}
			length := shortestMatch
			for i+length < len(a.page) && j+length < len(a.reference) && a.page[i+length] == a.reference[j+length] {
				length++
			}
			matches = append(matches, match{i, j, length})
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return y.length - x.length })
	for _, m := range matches {
		for k := range m.length {
			a.tie(m.page+k, m.reference+k)
		}
	}
}

func (a *alignment) tie(page, reference int) {
	if a.partner[page] < 0 && !a.used[reference] {
		a.partner[page], a.used[reference] = reference, true
	}
}

// tieShortPassages ties a name, a price or a date to free words of the reference
// near the place of the text that is tied before or after it.
func (a *alignment) tieShortPassages(passages [][]string) {
	const reach = 30
	start := 0
	for _, words := range passages {
		end := start + len(words)
		if len(words) > 0 && len(words) < shortestMatch && slices.Max(a.partner[start:end]) < 0 {
			around := a.partner[max(start-reach, 0):min(end+reach, len(a.page))]
			if place := a.freePlace(words, around); place >= 0 {
				for k := range words {
					a.tie(start+k, place+k)
				}
			}
		}
		start = end
	}
}

func (a *alignment) freePlace(words []string, anchors []int) int {
	const slack = 8
	for _, anchor := range anchors {
		for place := max(anchor-slack, 0); anchor >= 0 && place <= anchor+slack && place+len(words) <= len(a.reference); place++ {
			if !slices.Contains(a.used[place:place+len(words)], true) && slices.Equal(a.reference[place:place+len(words)], words) {
				return place
			}
		}
	}
	return -1
}
