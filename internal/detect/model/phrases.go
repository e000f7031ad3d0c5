package model

import (
	"encoding/binary"
	"math"
	"slices"

	"picket/internal/detect/tensor"
	"picket/internal/detect/token"
)

const (
	phraseHashBits = 20
	widestGap      = 3
	// lengthDamping keeps a very short window from scoring high on a few words.
	lengthDamping = 40
	framedTokens  = token.WindowTokens + 2 // with Begin and End
)

// phrases is a linear model over hashed words, classes of like words, and near pairs of either.
type phrases struct {
	classes        []byte // per word, uint16
	weights        []byte // one table for each head
	scales, biases []float32
}

func loadPhrases(file *tensor.File) phrases {
	return phrases{
		classes: file.Bytes("phrases.classes"),
		weights: file.Bytes("phrases.weights"),
		scales:  file.Floats("phrases.scales"),
		biases:  file.Floats("phrases.biases"),
	}
}

func (p *phrases) logit(ids []token.ID, head Head) float32 {
	classes := make([]token.ID, 0, framedTokens)
	for _, id := range ids {
		classes = append(classes, binary.LittleEndian.Uint16(p.classes[2*int(id):]))
	}
	slots := make([]uint32, 0, 2*(widestGap+1)*framedTokens)
	slots = appendSlots(appendSlots(slots, ids), classes)
	slices.Sort(slots)
	slots = slices.Compact(slots)
	weights, sum := p.weights[int(head)<<phraseHashBits:], 0
	for _, slot := range slots {
		sum += int(int8(weights[slot]))
	}
	return float32(float64(sum)/math.Sqrt(float64(len(slots)+lengthDamping)))*p.scales[head] + p.biases[head]
}

// appendSlots adds the place in the table of each id, and of each pair of near ones.
func appendSlots(slots []uint32, ids []token.ID) []uint32 {
	const golden, gapSalt = 0x9E3779B1, 7919
	for gap := range widestGap + 1 {
		for i := range len(ids) - gap {
			// Gaps of two and three share their weights.
			key := (uint32(ids[i])<<16 | uint32(ids[i+gap])) + uint32(min(gap, 2))*gapSalt
			slots = append(slots, key*golden>>(32-phraseHashBits))
		}
	}
	return slots
}
