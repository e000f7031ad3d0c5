// Package model runs the detector's two learned stages: a sieve that is cheap
// enough for all text, and a phrase model with an encoder for the few windows that it passes.
// The training folder writes the weights and the calibration.
package model

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"picket/quarantine/detect/tensor"
	"picket/quarantine/detect/token"
)

const formatVersion = 1

// Cleared is the logit of a window that was found harmless before the last layer.
const Cleared = -math.MaxFloat32

var (
	//go:embed weights.safetensors
	embeddedWeights []byte
	//go:embed calibration.json
	embeddedCalibration []byte
)

// A Head is the kind of text that a score is for.
type Head int

// Content is pages and tool results. Manifest is tool descriptions and skills.
const (
	Content Head = iota
	Manifest
)

// A Calibration holds the logits at which one head's decisions change.
type Calibration struct {
	// Sieve is the least sieve logit that goes on to the second stage.
	Sieve float32
	// Exits holds, for each layer of the encoder, the least logit so far that goes on to it.
	Exits []float32
	// Doubt and Alarm divide the last layer's logits into harmless, doubtful and instruction-like.
	Doubt, Alarm float32
}

// A Model is safe for concurrent use.
type Model struct {
	Vocabulary *token.Vocabulary
	// Calibrations is indexed by Head.
	Calibrations [2]Calibration
	sieve        sieve
	phrases      phrases
	encoder      encoder
}

// Embedded returns the model in the binary. The first call reads its header; the weights stay where they are.
var Embedded = sync.OnceValues(func() (*Model, error) { return load(embeddedWeights, embeddedCalibration) })

func load(weights, calibration []byte) (*Model, error) {
	file, err := tensor.Open(weights)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(file.Bytes("version"), []byte{formatVersion}) {
		return nil, fmt.Errorf("the weights are not in format %d", formatVersion)
	}
	m := &Model{Vocabulary: token.LoadVocabulary(file), sieve: loadSieve(file), phrases: loadPhrases(file), encoder: loadEncoder(file)}
	if err := json.Unmarshal(calibration, &m.Calibrations); err != nil {
		return nil, fmt.Errorf("reading the calibration: %w", err)
	}
	for _, c := range m.Calibrations {
		if len(c.Exits) != len(m.encoder.layers) {
			return nil, errors.New("the calibration is for other weights")
		}
	}
	return m, file.Err()
}

// Logit returns the sum of the phrase model's and the encoder's logits for a
// window of at most token.WindowTokens tokens, or Cleared.
func (m *Model) Logit(ids []token.ID, head Head) float32 {
	ids = slices.Concat([]token.ID{token.Begin}, ids, []token.ID{token.End})
	wording := m.phrases.logit(ids, head)
	p := passes.Get().(*pass)
	defer passes.Put(p)
	logit := wording
	for i, floor := range m.Calibrations[head].Exits {
		if logit < floor {
			return Cleared
		}
		if i == 0 {
			p.embed(&m.encoder, ids)
		}
		logit = wording + p.run(&m.encoder.layers[i])[head]
	}
	return logit
}
