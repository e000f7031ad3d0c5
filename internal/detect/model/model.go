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

	"picket/internal/detect/tensor"
	"picket/internal/detect/token"
)

const formatVersion = 3

// These agree with training.
const (
	// The cheap stages' logits are added to the encoder's with these weights.
	phraseWeight, sieveWeight = 0.4, 0.2
	// The encoder's logit is a running mean, in which each layer's verdict has this share. One layer alone errs more.
	layerShare = 1.0 / 3
	// The lift falls from its whole to nothing between pages of these many tokens.
	shortPage, longPage = 300, 4800
	// It does the same between windows that share this much of their wording with the rest of the page.
	unrelatedOverlap, relatedOverlap = 0.3, 0.6
)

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
	// Short is added to the logits of a short page. See Lift.
	Short float32
	// Unrelated is added instead, if it is more, to the last logit of a window that has little to do with its page. See UnrelatedLift.
	Unrelated float32
}

// Lift returns what is added to each logit on a page of that many tokens. A page gets a chance
// of a false alarm with every window, so a shorter one can afford to be read more strictly.
// The lift is never negative, so padding gains no more than an ordinary long page has.
func (c Calibration) Lift(tokens int) float32 {
	const steps = 4 // few, so that a site's pages share remembered logits
	share := math.Log(float64(longPage)/float64(max(tokens, shortPage))) / math.Log(longPage/shortPage)
	return c.Short * float32(math.Round(max(share, 0)*steps)/steps)
}

// UnrelatedLift returns what is added to the logit of a window with that token.Index.Overlap.
// A page that only looks like an order mostly does so in its own words, and a planted one brings others.
func (c Calibration) UnrelatedLift(overlap float32) float32 {
	return c.Unrelated * min(max((relatedOverlap-overlap)/(relatedOverlap-unrelatedOverlap), 0), 1)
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

// Logit returns the lifted logit of a window of at most token.WindowTokens tokens, or Cleared.
func (m *Model) Logit(ids []token.ID, head Head, lift float32) float32 {
	framed := slices.Concat([]token.ID{token.Begin}, ids, []token.ID{token.End})
	wording := lift + phraseWeight*m.phrases.logit(framed, head) + sieveWeight*m.siftAlone(ids, head)
	p := passes.Get().(*pass)
	defer passes.Put(p)
	var meaning float32
	for i, floor := range m.Calibrations[head].Exits {
		if wording+meaning < floor {
			return Cleared
		}
		if i == 0 {
			p.embed(&m.encoder, framed)
		}
		meaning += layerShare * (p.run(&m.encoder.layers[i])[head] - meaning)
	}
	return wording + meaning
}

// siftAlone returns the sieve's logit for a window without the text after it, so that equal windows score alike.
func (m *Model) siftAlone(ids []token.ID, head Head) float32 {
	stream := token.StreamOf(ids)
	sifter := m.Sift(stream, head)
	defer sifter.Close()
	return sifter.Logits(nil, []token.Window{stream.All()})[0]
}
