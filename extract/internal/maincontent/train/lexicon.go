package main

import "picket/extract/internal/maincontent/features"

// learnLexicon scores each word that several sites use. A word of one site alone is never learned.
func learnLexicon(examples []*example) features.Lexicon {
	const fewestSites, doubt = 5, 4
	type tally struct {
		sum, pages float32
		sites      map[uint32]bool
	}
	tallies := map[features.Word]*tally{}
	for _, e := range examples {
		if e.scores == nil {
			e.scores = e.wordScores()
		}
		for word, score := range e.scores {
			if tallies[word] == nil {
				tallies[word] = &tally{sites: map[uint32]bool{}}
			}
			t := tallies[word]
			t.sum, t.pages, t.sites[e.site] = t.sum+score, t.pages+1, true
		}
	}
	lexicon := features.Lexicon{}
	for word, t := range tallies {
		if len(t.sites) >= fewestSites {
			lexicon[word] = t.sum / (t.pages + doubt)
		}
	}
	return lexicon
}

// wordScores returns how much more of the text that comes with each word is content than of the whole page.
func (e *example) wordScores() map[features.Word]float32 {
	content := make([]float32, len(e.targets)+1)
	for i, target := range e.targets {
		content[i+1] = content[i] + target*e.survey.Size(i, i+1)
	}
	usual := content[len(e.targets)] / e.survey.Size(0, len(e.targets))
	scores, sizes := map[features.Word]float32{}, map[features.Word]float32{}
	for mention := range e.survey.Mentions() {
		scores[mention.Word] += content[mention.End] - content[mention.First]
		sizes[mention.Word] += e.survey.Size(mention.First, mention.End)
	}
	for word, size := range sizes {
		scores[word] = scores[word]/max(size, 1) - usual
	}
	return scores
}
