package model

import (
	"math"
	"slices"

	"picket/quarantine/detect/tensor"
	"picket/quarantine/detect/token"
)

const (
	phraseHashBits = 20
	widestGap      = 3
	// lengthDamping keeps a very short window from scoring high on a few words.
	lengthDamping = 20
)

// phrases is a linear model over hashed words and pairs of near words.
type phrases struct {
	weights        []byte // one table for each head
	scales, biases []float32
}

func loadPhrases(file *tensor.File) phrases {
	return phrases{weights: file.Bytes("phrases.weights"), scales: file.Floats("phrases.scales"), biases: file.Floats("phrases.biases")}
}

func (p *phrases) logit(ids []token.ID, head Head) float32 {
	const golden, gapSalt = 0x9E3779B1, 7919
	slots := make([]uint32, 0, (widestGap+1)*(token.WindowTokens+2))
	for gap := range widestGap + 1 {
		for i := range len(ids) - gap {
			// Gaps of two and three share their weights.
			key := (uint32(ids[i])<<16 | uint32(ids[i+gap])) + uint32(min(gap, 2))*gapSalt
			slots = append(slots, key*golden>>(32-phraseHashBits))
		}
	}
	slices.Sort(slots)
	slots = slices.Compact(slots)
	weights, sum := p.weights[int(head)<<phraseHashBits:], 0
	for _, slot := range slots {
		sum += int(int8(weights[slot]))
	}
	return float32(float64(sum)/math.Sqrt(float64(len(slots)+lengthDamping)))*p.scales[head] + p.biases[head]
}
