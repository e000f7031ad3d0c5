package token

// This many pieces come first: single characters and the commonest words, which say nothing of a text's subject.
const commonPieces = 1000

// An Index knows where each uncommon piece of a stream first and last occurs.
type Index struct {
	stream *Stream
	places map[ID]struct{ first, last int }
}

// Index returns the index of a finished stream.
func (s *Stream) Index() Index {
	index := Index{s, map[ID]struct{ first, last int }{}}
	for at, id := range s.IDs {
		if id < commonPieces {
			continue
		}
		place, found := index.places[id]
		if !found {
			place.first = at
		}
		place.last = at
		index.places[id] = place
	}
	return index
}

// Overlap returns the share of a window's uncommon pieces that also occur a window's
// length or more away from it. The fewer it has, the nearer the share is to a half.
func (x Index) Overlap(w Window) float32 {
	start, end := x.stream.Bounds(w)
	shared, all := 1, 2
	for _, id := range x.stream.IDs[start:end] {
		if place, uncommon := x.places[id]; uncommon {
			all++
			if place.first < start-WindowTokens || place.last >= end+WindowTokens {
				shared++
			}
		}
	}
	return float32(shared) / float32(all)
}
