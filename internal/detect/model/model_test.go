package model

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"picket/internal/detect/token"
	"picket/internal/fold"
)

// withoutExits returns a model whose encoder always runs to its last layer.
func withoutExits(t testing.TB) *Model {
	t.Helper()
	m, err := load(embeddedWeights, embeddedCalibration)
	if err != nil {
		t.Fatal(err)
	}
	for head, calibration := range m.Calibrations {
		m.Calibrations[head].Exits = slices.Repeat([]float32{Cleared}, len(calibration.Exits))
	}
	return m
}

func TestBothStagesMatchPyTorch(t *testing.T) {
	var cases []struct {
		Text         string
		Sieve, Final [2]float32
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) == 0 {
		t.Fatalf("no reference cases: %v", err)
	}
	m := withoutExits(t)
	for _, c := range cases {
		var stream token.Stream
		window := stream.Append(m.Vocabulary, fold.ForMatching(c.Text))
		for _, head := range []Head{Content, Manifest} {
			sifter := m.Sift(&stream, head)
			sieve, final := sifter.Logits(nil, []token.Window{window})[0], m.Logit(stream.Tokens(window), head, 0)
			sifter.Close()
			// Rounding the weights to eight bits moves a logit a little.
			if math.Abs(float64(sieve-c.Sieve[head])) > 0.2 || math.Abs(float64(final-c.Final[head])) > 0.2 {
				t.Errorf("head %d: got %v and %v for %+v", head, sieve, final, c)
			}
		}
	}
}

func TestWindowsCoverEverySegmentAndEveryJoin(t *testing.T) {
	vocabulary := withoutExits(t).Vocabulary
	var stream token.Stream
	for words := range 90 {
		stream.Append(vocabulary, string(slices.Repeat([]byte("tide and "), words))+"end. next\nline")
	}
	covered := 1
	for window := range stream.Windows(stream.All()) {
		if size := len(stream.Tokens(window)); window.First >= covered || size > token.WindowTokens {
			t.Fatalf("%+v has %d tokens and follows a window that ends at %d", window, size, covered)
		}
		covered = window.Limit
	}
	if covered != stream.All().Limit {
		t.Errorf("covered %d of %d segments", covered, stream.All().Limit)
	}
}

func TestLiftFallsWithLengthAndStopsAtNothing(t *testing.T) {
	for tokens, want := range map[int]float32{0: 2, 300: 2, 1200: 1, 4800: 0, 1 << 30: 0} {
		if got := (Calibration{Short: 2}).Lift(tokens); got != want {
			t.Errorf("%d tokens: got %v, want %v", tokens, got, want)
		}
	}
}

func TestDamagedWeightsAreRefused(t *testing.T) {
	if _, err := load(embeddedWeights[:len(embeddedWeights)/2], embeddedCalibration); err == nil {
		t.Error("half the weights loaded")
	}
	if _, err := load(embeddedWeights, []byte("[]")); err == nil {
		t.Error("an empty calibration loaded")
	}
}

func TestTheWeightsFitTheirBudget(t *testing.T) {
	if len(embeddedWeights) > 25_000_000 {
		t.Errorf("the weights take %d bytes", len(embeddedWeights))
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		withoutExits(b)
	}
}

func BenchmarkFullWindow(b *testing.B) {
	m, ids := withoutExits(b), slices.Repeat([]token.ID{token.Unknown}, token.WindowTokens)
	for b.Loop() {
		m.Logit(ids, Content, 0)
	}
}
