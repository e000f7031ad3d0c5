// Package token turns folded text into the model's tokens and cuts them into windows.
// Training uses it too, so the model sees the same input in both places.
package token

import (
	"encoding/binary"

	"picket/internal/detect/tensor"
)

// An ID numbers a piece of a word.
type ID = uint16

// The tokens that stand for no piece.
const (
	None ID = iota
	Begin
	End
	Unknown
)

// A Vocabulary is a trie of pieces, stored as a hash table of its edges. A node
// is one more than the slot of the edge that leads to it, and the root is zero.
type Vocabulary struct {
	edges  []byte // per slot, uint32: the edge's key, or zero if free
	pieces []byte // per slot, uint16: the piece that ends here, or None
	costs  []byte // per piece: the rarer, the higher
}

// LoadVocabulary reads the vocabulary from a model's weights.
func LoadVocabulary(file *tensor.File) *Vocabulary {
	return &Vocabulary{
		edges:  file.Bytes("vocabulary.edges"),
		pieces: file.Bytes("vocabulary.pieces"),
		costs:  file.Bytes("vocabulary.costs"),
	}
}

// child returns the node below parent along b, or zero.
func (v *Vocabulary) child(parent uint32, b byte) uint32 {
	const golden = 0x9E3779B1
	slots := uint32(len(v.edges) / 4)
	key := (parent+1)<<8 | uint32(b)
	for slot := uint32(uint64(key*golden) * uint64(slots) >> 32); ; slot = (slot + 1) % slots {
		switch binary.LittleEndian.Uint32(v.edges[4*slot:]) {
		case key:
			return slot + 1
		case 0:
			return 0
		}
	}
}

func (v *Vocabulary) piece(node uint32) ID {
	return binary.LittleEndian.Uint16(v.pieces[2*(node-1):])
}
