package main

import (
	"math"
	"slices"

	"picket/extract/internal/maincontent"
	"picket/extract/internal/maincontent/forest"
)

// chosen are the settings that did best in cross-validation.
var chosen = forest.Settings{Trees: 1000, Rate: 0.027, Ridge: 0.6, FeatureShare: 0.03, GroupShare: 0.8, SampleSize: 5000}

// lexiconFolds is how many ways the pages are split so that the trees see the
// lexicon judge only sites that it has not learned from, as it will in use.
const lexiconFolds = 5

func fit(examples []*example, settings forest.Settings) *maincontent.Model {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !e.isAligned() })
	for _, e := range examples {
		examples = append(examples, e.styled())
	}
	tables := make([]forest.Table, len(examples))
	for held := range uint32(lexiconFolds) {
		isHeld := func(e *example) bool { return e.site>>8%lexiconFolds == held }
		lexicon := learnLexicon(slices.DeleteFunc(slices.Clone(examples), isHeld))
		for i, e := range examples {
			if isHeld(e) {
				tables[i] = e.survey.Table(lexicon)
			}
		}
	}
	return &maincontent.Model{Lexicon: learnLexicon(examples), Forest: forest.Fit(stack(examples, tables), settings)}
}

// weightOf follows what a passage can change its page's F1 by, but lets no long passage or short page count for too much.
func weightOf(words, referenceWords int) float32 {
	const usualPassage, damping, shortestReference = 15, 0.8, 150
	return float32(usualPassage * math.Pow(float64(words)/usualPassage, damping) / float64(max(referenceWords, shortestReference)))
}

// stack joins the tables of the pages.
func stack(examples []*example, tables []forest.Table) forest.Examples {
	var all forest.Examples
	all.Columns = make([][]byte, len(tables[0].Columns))
	for i, e := range examples {
		for c, column := range tables[i].Columns {
			all.Columns[c] = append(all.Columns[c], column[:tables[i].Rows]...)
		}
		all.Targets = append(all.Targets, e.targets...)
		for _, words := range e.words {
			all.Weights = append(all.Weights, weightOf(len(words), len(e.reference)))
			all.Groups = append(all.Groups, i)
		}
	}
	all.Rows = len(all.Targets)
	for c, column := range all.Columns {
		all.Columns[c] = forest.NewColumn(all.Rows)
		copy(all.Columns[c], column)
	}
	return all
}

// isAligned reports whether enough of the reference is on the page for its labels to mean anything.
func (e *example) isAligned() bool {
	var found float32
	for i, words := range e.words {
		found += e.targets[i] * float32(len(words))
	}
	return found > 0.5*float32(len(e.reference))
}
