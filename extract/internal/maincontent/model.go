package maincontent

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/maincontent/forest"
)

// modelVersion changes with the file's layout and with the features.
const modelVersion = 1

//go:embed model.gob
var modelFile []byte

var embedded = sync.OnceValue(func() *Model {
	model, err := ReadModel(bytes.NewReader(modelFile))
	if err != nil {
		panic(err) // the build is broken, and every test says so
	}
	return model
})

// Model judges passages.
type Model struct {
	Lexicon features.Lexicon
	Forest  forest.Forest
}

// Opinions returns the probability that each passage is main content.
func (m *Model) Opinions(survey *features.Survey) []float32 {
	return m.Forest.Predict(survey.Table(m.Lexicon))
}

// storedModel has the lexicon in order, so that one model is always the same bytes.
type storedModel struct {
	Version int
	Words   []features.Word
	Scores  []float32
	Forest  forest.Forest
}

// Write stores the model.
func (m *Model) Write(w io.Writer) error {
	stored := storedModel{Version: modelVersion, Words: slices.Sorted(maps.Keys(m.Lexicon)), Forest: m.Forest}
	for _, word := range stored.Words {
		stored.Scores = append(stored.Scores, m.Lexicon[word])
	}
	return gob.NewEncoder(w).Encode(stored)
}

// ReadModel reads what Write stored.
func ReadModel(r io.Reader) (*Model, error) {
	var stored storedModel
	if err := gob.NewDecoder(r).Decode(&stored); err != nil {
		return nil, fmt.Errorf("reading the main-content model: %w", err)
	}
	if stored.Version != modelVersion || len(stored.Words) != len(stored.Scores) {
		return nil, fmt.Errorf("the main-content model is not of version %d; train it again", modelVersion)
	}
	model := &Model{Lexicon: make(features.Lexicon, len(stored.Words)), Forest: stored.Forest}
	for i, word := range stored.Words {
		model.Lexicon[word] = stored.Scores[i]
	}
	return model, nil
}
