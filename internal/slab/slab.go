// Package slab allocates many small values of one type in few large pieces.
package slab

// Pieces double in size between these bounds, so that small pages stay cheap.
const (
	smallestPiece = 16
	largestPiece  = 128
)

// Of hands out values of T. Its zero value is ready to use.
type Of[T any] struct {
	free  []T
	piece int
}

// New returns a pointer to a zero T.
func (s *Of[T]) New() *T { return &s.take(1)[0] }

// Copy returns a copy of values that has no spare capacity.
func (s *Of[T]) Copy(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	taken := s.take(len(values))
	copy(taken, values)
	return taken
}

func (s *Of[T]) take(count int) []T {
	if len(s.free) < count {
		s.piece = min(max(2*s.piece, smallestPiece), largestPiece)
		s.free = make([]T, max(count, s.piece))
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}
