// Package tensor reads weights in the safetensors format and multiplies by them.
// Large tensors are used in place, so only the pages that are read become resident.
package tensor

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// A File is a set of named tensors. A missing one reads as empty and sets Err.
type File struct {
	entries map[string]entry
	data    []byte
	err     error
}

type entry struct {
	Offsets [2]int `json:"data_offsets"`
}

// Open parses the header of a safetensors file, which it keeps without copying.
func Open(data []byte) (*File, error) {
	const sizeField = 8
	if len(data) < sizeField || binary.LittleEndian.Uint64(data) > uint64(len(data)-sizeField) {
		return nil, errors.New("the weights are cut short")
	}
	headerEnd := sizeField + int(binary.LittleEndian.Uint64(data))
	file := &File{data: data[headerEnd:]}
	if err := json.Unmarshal(data[sizeField:headerEnd], &file.entries); err != nil {
		return nil, fmt.Errorf("reading the header of the weights: %w", err)
	}
	return file, nil
}

// Err returns the first failure to find a tensor.
func (f *File) Err() error { return f.err }

// Has reports whether the file names such a tensor.
func (f *File) Has(name string) bool {
	_, found := f.entries[name]
	return found
}

// Bytes returns a tensor as it is stored.
func (f *File) Bytes(name string) []byte {
	start, end := f.entries[name].Offsets[0], f.entries[name].Offsets[1]
	if start >= 0 && start < end && end <= len(f.data) {
		return f.data[start:end]
	}
	if f.err == nil {
		f.err = fmt.Errorf("the weights lack %q", name)
	}
	return nil
}

// Floats returns a copy of a float32 tensor.
func (f *File) Floats(name string) []float32 {
	stored := f.Bytes(name)
	values := make([]float32, len(stored)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(stored[4*i:]))
	}
	return values
}

// Matrix returns the matrix stored as name.weights, name.scales and name.biases.
func (f *File) Matrix(name string) *Matrix {
	m := &Matrix{weights: f.Bytes(name + ".weights"), scales: f.Floats(name + ".scales"), biases: f.Floats(name + ".biases")}
	m.Outputs = len(m.scales)
	m.Inputs = len(m.weights) / max(1, m.Outputs)
	return m
}
