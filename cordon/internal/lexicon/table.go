package lexicon

import (
	"math/bits"
	"unicode/utf8"
)

// tableBits sizes the table to be less than half full.
const tableBits = 16

// table maps words to tags. Every word of a text is looked up, and a Go map
// took a third of all the time. It keeps 64-bit hashes in place of the words.
type table [1 << tableBits]entry

type entry struct {
	hash uint64
	tags Tags
}

// find returns the word's entry, or the empty one where it would go.
func (t *table) find(hash uint64) *entry {
	for i := hash >> (64 - tableBits); ; i++ {
		if e := &t[i%uint64(len(t))]; e.hash == hash || e.tags == 0 {
			return e
		}
	}
}

// hashOf hashes a word as if it were folded.
func hashOf(word string) uint64 {
	var hash uint64
	for i := range len(word) {
		c := word[i]
		if c >= utf8.RuneSelf || c == '\\' {
			var buffer [longestWord]byte
			return hashOfFolded(fold(buffer[:0], word))
		}
		hash = mix(hash, c)
	}
	return hash
}

func hashOfFolded(key []byte) uint64 {
	var hash uint64
	for _, c := range key {
		hash = mix(hash, c)
	}
	return hash
}

// mix ignores the bit that tells an ASCII letter's case.
func mix(hash uint64, c byte) uint64 {
	c |= 0x20 &^ (c >> 2)
	return (bits.RotateLeft64(hash, 5) ^ uint64(c)) * 0x517cc1b727220a95
}
