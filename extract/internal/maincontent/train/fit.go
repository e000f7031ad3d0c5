package main

import (
	"math"
	"slices"

	"picket/extract/internal/maincontent"
	"picket/extract/internal/maincontent/forest"
)

// chosen are the settings that did best in cross-validation.
var chosen = forest.Settings{Trees: 1200, Rate: 0.05, Ridge: 0.4, FeatureShare: 0.03, GroupShare: 0.8, SampleSize: 10000}

// The sites are split this many ways, so that the trees see the lexicon judge only sites that
// it has not learned from, as it will in use, and so that no reference vouches for itself.
const lexiconFolds, trustFolds = 5, 2

func fit(examples []*example, settings forest.Settings) *maincontent.Model {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !e.isAligned() })
	for _, e := range examples {
		examples = append(examples, e.styled())
	}
	return &maincontent.Model{Lexicon: learnLexicon(examples), Forest: forest.Fit(stack(vetted(tabulate(examples), settings)), settings)}
}

// tabulated is an example with its features.
type tabulated struct {
	*example
	table forest.Table
	trust float32 // in its labels, up to 1
}

func tabulate(examples []*example) (pages []tabulated) {
	for held := range uint32(lexiconFolds) {
		isHeld := func(e *example) bool { return e.site>>8%lexiconFolds == held }
		lexicon := learnLexicon(slices.DeleteFunc(slices.Clone(examples), isHeld))
		for _, e := range examples {
			if isHeld(e) {
				pages = append(pages, tabulated{e, e.survey.Table(lexicon), e.alignedShare()})
			}
		}
	}
	return pages
}

// vetted returns the pages with less trust in those that a rough model of the other sites disagrees with.
func vetted(pages []tabulated, settings forest.Settings) (judged []tabulated) {
	const roughness = 6
	settings.Trees, settings.Rate = settings.Trees/roughness, settings.Rate*roughness
	for held := range uint32(trustFolds) {
		isHeld := func(p tabulated) bool { return p.site>>16%trustFolds == held }
		rough := forest.Fit(stack(slices.DeleteFunc(slices.Clone(pages), isHeld)), settings)
		for _, p := range pages {
			if isHeld(p) {
				p.trust *= p.plausibility(rough.Predict(p.table))
				judged = append(judged, p)
			}
		}
	}
	return judged
}

// plausibility is low for a reference that is far from what the other sites' references lead one to expect.
func (e *example) plausibility(opinions []float32) float32 {
	const usualAgreement = 0.7
	var shared, both float32
	for i, words := range e.words {
		shared += float32(len(words)) * opinions[i] * e.targets[i]
		both += float32(len(words)) * (opinions[i] + e.targets[i])
	}
	return min(1, 2*shared/max(both, 1)/usualAgreement)
}

// weightOf follows what a passage can change its page's F1 by, but lets no long passage or short page count for too much.
func weightOf(words, referenceWords int) float32 {
	const usualPassage, damping, shortestReference = 15, 0.8, 150
	return float32(usualPassage * math.Pow(float64(words)/usualPassage, damping) / float64(max(referenceWords, shortestReference)))
}

// cutTrust is the weight of labels that a reference may have stopped short of.
const cutTrust = 0.3

// stack joins the tables of the pages.
func stack(pages []tabulated) forest.Examples {
	var all forest.Examples
	for i, p := range pages {
		all.Targets = append(all.Targets, p.targets...)
		firstCut, endCut := p.cutOff()
		for j, words := range p.words {
			weight := p.trust * weightOf(len(words), len(p.reference))
			if firstCut <= j && j < endCut {
				weight *= cutTrust
			}
			all.Weights = append(all.Weights, weight)
			all.Groups = append(all.Groups, i)
		}
	}
	all.Rows = len(all.Targets)
	for c := range pages[0].table.Columns {
		column, filled := forest.NewColumn(all.Rows), 0
		for _, p := range pages {
			filled += copy(column[filled:], p.table.Columns[c][:p.table.Rows])
		}
		all.Columns = append(all.Columns, column)
	}
	return all
}

// isAligned reports whether enough of the reference is on the page for its labels to mean anything.
func (e *example) isAligned() bool { return e.alignedShare() > 0.5 }

func (e *example) alignedShare() float32 {
	var found float32
	for i, words := range e.words {
		found += e.targets[i] * float32(len(words))
	}
	return found / float32(max(len(e.reference), 1))
}

// cutOff returns the passages from the end of the reference to the last one that is like
// its bulk. Many references stop in the middle of a run of like paragraphs.
func (e *example) cutOff() (first, end int) {
	const sentence, fewestCut = 8, 3
	wanted, all := make([]float32, e.survey.ShapeCount()), float32(0)
	for i, target := range e.targets {
		if size := float32(len(e.words[i])); target > 0.5 && size >= sentence {
			wanted[e.survey.ShapeOf(i)] += size
			first, all = i+1, all+size
		}
	}
	cut := 0
	for i := first; i < len(e.targets); i++ {
		if len(e.words[i]) >= sentence && wanted[e.survey.ShapeOf(i)] > all/4 {
			end, cut = i+1, cut+1
		}
	}
	if cut < fewestCut {
		return 0, 0
	}
	return first, end
}
