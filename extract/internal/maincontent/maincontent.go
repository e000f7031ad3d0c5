// Package maincontent tells a page's own content from its surroundings. A learned
// model gives each passage a probability, and a few rules keep what a reader
// would miss. The command in ./train makes the model.
package maincontent

import (
	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
)

// Choose returns, for each passage, whether it is main content, and names the parts that are not.
func Choose(index *passage.Index, title string) (kept []bool, leftOut []string) {
	if len(index.Passages) == 0 {
		return nil, nil
	}
	survey := features.NewSurvey(index, title)
	c := decide(survey, embedded().Opinions(survey))
	return c.kept, c.leftOut()
}

// Decide turns a model's opinions into a choice of passages.
func Decide(survey *features.Survey, opinions []float32) []bool {
	if len(opinions) == 0 {
		return nil
	}
	return decide(survey, opinions).kept
}

func decide(survey *features.Survey, opinions []float32) *choice {
	c := newChoice(survey, smoothed(survey, opinions))
	c.dropAsides()
	c.settleComments()
	c.keepPlainPage()
	c.keepManual()
	c.keepRecords()
	c.keepWholes()
	c.keepApplication()
	c.keepTables()
	c.keepFootnotes()
	c.keepReferences()
	c.keepDisclosures()
	c.keepHeadings()
	c.keepPaging()
	for i := range c.kept {
		c.kept[i] = c.kept[i] || c.Passages[i].Withheld
	}
	return c
}

// smoothed moves each opinion halfway to the mean for passages of the same shape.
func smoothed(survey *features.Survey, opinions []float32) []float32 {
	sums, sizes := make([]float32, survey.ShapeCount()), make([]float32, survey.ShapeCount())
	for i, opinion := range opinions {
		size := survey.Size(i, i+1) + 1
		sums[survey.ShapeOf(i)] += size * opinion
		sizes[survey.ShapeOf(i)] += size
	}
	result := make([]float32, len(opinions))
	for i, opinion := range opinions {
		result[i] = (opinion + sums[survey.ShapeOf(i)]/sizes[survey.ShapeOf(i)]) / 2
	}
	return result
}

// likeliest keeps the passages that give the best expected F1. Those are the ones
// whose probability is over half of that F1, so an unsure page keeps more.
func likeliest(survey *features.Survey, opinions []float32) []bool {
	const rounds = 4
	threshold := float32(0)
	for range rounds {
		var expected, hit, chosen float32
		for i, opinion := range opinions {
			size := survey.Size(i, i+1)
			expected += opinion * size
			if opinion >= threshold {
				hit += opinion * size
				chosen += size
			}
		}
		threshold = hit / max(expected+chosen, 1)
	}
	kept := make([]bool, len(opinions))
	for i, opinion := range opinions {
		kept[i] = opinion >= threshold
	}
	return kept
}
