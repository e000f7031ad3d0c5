// Package model runs the detector's two learned stages: a sieve that is cheap
// enough for all text, and an encoder for the few windows that the sieve passes.
// The training folder writes the weights and the calibration.
package model

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"picket/quarantine/detect/tensor"
	"picket/quarantine/detect/token"
)

const formatVersion = 1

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
	// Sieve is the least sieve logit that goes on to the encoder.
	Sieve float32
	// Exits holds, for each layer but the last, the least logit that goes on to the next.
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
	m := &Model{Vocabulary: token.LoadVocabulary(file), sieve: loadSieve(file), encoder: loadEncoder(file)}
	if err := json.Unmarshal(calibration, &m.Calibrations); err != nil {
		return nil, fmt.Errorf("reading the calibration: %w", err)
	}
	for _, c := range m.Calibrations {
		if len(c.Exits) != len(m.encoder.layers)-1 {
			return nil, errors.New("the calibration is for other weights")
		}
	}
	return m, file.Err()
}
