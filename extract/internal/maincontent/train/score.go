package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/extract/internal/maincontent"
)

const outerFolds = 3

// crossValidate returns, for each page, the opinions of a model fitted without its site.
func crossValidate(examples []*example) [][]float32 {
	opinions := make([][]float32, len(examples))
	for held := range uint32(outerFolds) {
		isHeld := func(e *example) bool { return e.site%outerFolds == held }
		model := fit(slices.DeleteFunc(slices.Clone(examples), isHeld), chosen)
		for i, e := range examples {
			if isHeld(e) {
				opinions[i] = model.Opinions(e.survey)
			}
		}
	}
	return opinions
}

// report returns the mean F1 of all pages and of each type.
func report(examples []*example, opinions [][]float32) string {
	return means(examples, func(i int) float64 {
		return examples[i].f1(maincontent.Decide(examples[i].survey, opinions[i]))
	})
}

func means(examples []*example, score func(int) float64) string {
	sums, counts := map[string]float64{}, map[string]float64{}
	for i, e := range examples {
		value := score(i)
		for _, kind := range []string{"all", e.kind} {
			sums[kind] += value
			counts[kind]++
		}
	}
	var figures []string
	for _, kind := range slices.Sorted(maps.Keys(sums)) {
		figures = append(figures, fmt.Sprintf("%s %.4f", kind, sums[kind]/counts[kind]))
	}
	return strings.Join(figures, ", ")
}

// f1 compares the kept passages with the reference, as bags of words.
func (e *example) f1(kept []bool) float64 {
	wanted := map[string]int{}
	for _, word := range e.reference {
		wanted[word]++
	}
	hits, taken := 0, 0
	for i, words := range e.words {
		if !kept[i] {
			continue
		}
		taken += len(words)
		for _, word := range words {
			if wanted[word] > 0 {
				wanted[word]--
				hits++
			}
		}
	}
	return 2 * float64(hits) / float64(max(taken+len(e.reference), 1))
}

// bestChoice keeps what the labels say. It falls short of 1 where the reference has text that is not seen.
func (e *example) bestChoice() []bool {
	kept := make([]bool, len(e.targets))
	for i, target := range e.targets {
		kept[i] = target > 0.5
	}
	return kept
}
