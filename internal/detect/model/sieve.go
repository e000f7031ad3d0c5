package model

import (
	"math"
	"sync"

	"picket/internal/detect/tensor"
	"picket/internal/detect/token"
)

const (
	sieveWidth = 32 // values per token
	// Segments are convolved a batch at a time, and this many batches are remembered.
	batchSegments = 16
	keptBatches   = 256
)

// The sieve convolves small word vectors, takes each channel's maximum over a window, and scores that.
type sieve struct {
	words                        []byte
	convolution, hidden, verdict *tensor.Matrix
}

func loadSieve(file *tensor.File) sieve {
	return sieve{
		words:       file.Bytes("sieve.words"),
		convolution: file.Matrix("sieve.convolution"),
		hidden:      file.Matrix("sieve.hidden"),
		verdict:     file.Matrix("sieve.verdict"),
	}
}

// A Sifter gives the sieve's logits for the windows of one stream. Windows that
// overlap share the work on their segments. It is for one goroutine.
type Sifter struct {
	sieve   *sieve
	stream  *token.Stream
	head    Head
	batches [keptBatches]batch
	rows    tensor.Rows
	values  []float32
	pooled  []float32
}

// A batch holds each channel's maximum for each of some segments.
type batch struct {
	segments token.Window
	maxima   []float32
}

var sifters = sync.Pool{New: func() any { return new(Sifter) }}

// Sift returns a Sifter for a finished stream. Close it afterwards.
func (m *Model) Sift(stream *token.Stream, head Head) *Sifter {
	s := sifters.Get().(*Sifter)
	s.sieve, s.stream, s.head = &m.sieve, stream, head
	for i := range s.batches {
		s.batches[i].segments = token.Window{}
	}
	return s
}

// Close gives the Sifter's memory to the next one.
func (s *Sifter) Close() {
	s.stream = nil
	sifters.Put(s)
}

// Logits appends the logit of each window to out.
func (s *Sifter) Logits(out []float32, windows []token.Window) []float32 {
	channels := s.sieve.convolution.Outputs
	s.pooled = tensor.Resized(s.pooled, len(windows)*channels)
	clear(s.pooled)
	for i, window := range windows {
		for segment := window.First; segment < window.Limit; segment++ {
			tensor.Raise(s.pooled[i*channels:][:channels], s.maxima(segment))
		}
	}
	s.rows.Quantize(s.pooled, len(windows), channels, channels)
	s.values = s.sieve.hidden.Apply(s.values, &s.rows)
	clear(s.pooled)
	tensor.Raise(s.pooled, s.values)
	s.rows.Quantize(s.pooled, len(windows), channels, channels)
	s.values = s.sieve.verdict.Apply(s.values, &s.rows)
	for i := range windows {
		out = append(out, s.values[i*s.sieve.verdict.Outputs+int(s.head)])
	}
	return out
}

func (s *Sifter) maxima(segment int) []float32 {
	first := segment - segment%batchSegments
	b := &s.batches[segment/batchSegments%keptBatches]
	if wanted := (token.Window{First: first, Limit: min(first+batchSegments, s.stream.All().Limit)}); b.segments != wanted {
		b.segments = wanted
		s.convolve(b)
	}
	channels := s.sieve.convolution.Outputs
	return b.maxima[(segment-first)*channels:][:channels]
}

func (s *Sifter) convolve(b *batch) {
	convolution := s.sieve.convolution
	start, end := s.stream.Bounds(b.segments)
	s.rows.Resize(end-start, sieveWidth, convolution.Inputs)
	for i := range s.rows.Scales {
		s.rows.Scales[i] = 1.0 / math.MaxInt8
	}
	// The last tokens are read together with those that follow the batch.
	ids := s.stream.IDs[start:min(len(s.stream.IDs), end+convolution.Inputs/sieveWidth-1)]
	s.sieve.lookUp(s.rows.Values, ids)
	s.values = convolution.Apply(s.values, &s.rows)

	channels := convolution.Outputs
	b.maxima = tensor.Resized(b.maxima, batchSegments*channels)
	clear(b.maxima)
	for segment := b.segments.First; segment < b.segments.Limit; segment++ {
		from, to := s.stream.Bounds(token.Window{First: segment, Limit: segment + 1})
		tensor.Raise(b.maxima[(segment-b.segments.First)*channels:][:channels], s.values[(from-start)*channels:(to-start)*channels])
	}
}

// lookUp fills out with the vectors of ids, and then with zeros.
//
//go:norace
func (s *sieve) lookUp(out []int16, ids []token.ID) {
	for i, id := range ids {
		vector := (*[sieveWidth]int16)(out[i*sieveWidth:])
		for j, value := range (*[sieveWidth]byte)(s.words[int(id)*sieveWidth:]) {
			vector[j] = int16(int8(value))
		}
	}
	clear(out[len(ids)*sieveWidth:])
}
