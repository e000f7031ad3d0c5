package tensor

import "slices"

// The kernels work on tiles of this many rows and outputs.
const (
	tileRows    = 4
	TileOutputs = 16
)

// A Matrix maps Inputs values to Outputs values with 8-bit weights, and a scale
// and a bias for each output. Inputs is even and Outputs a multiple of TileOutputs.
type Matrix struct {
	Inputs, Outputs int
	// weights is laid out as [Outputs/TileOutputs][Inputs/2][TileOutputs][2], the order in which a kernel reads it.
	weights        []byte
	scales, biases []float32
}

// Rows are the left side of a product: 16-bit values with a scale for each row.
type Rows struct {
	Count int
	// Row i starts at Values[i*Stride]. Rows that overlap make the product a convolution.
	Stride int
	Values []int16
	Scales []float32
}

// Resize makes room for count rows of width values, and for the rest of the last tile.
func (r *Rows) Resize(count, stride, width int) {
	padded := RoundUp(count, tileRows)
	r.Count, r.Stride = count, stride
	r.Values = Resized(r.Values, padded*stride+width)
	r.Scales = Resized(r.Scales, padded)
}

// Quantize sets r to count rows of width values, which lie stride apart in values.
func (r *Rows) Quantize(values []float32, count, stride, width int) {
	r.Resize(count, width, width)
	for i := range count {
		r.Scales[i] = quantizeRow(r.Values[i*width:][:width], values[i*stride:][:width])
	}
}

// Fill sets m, without biases, from values: the weight of an input for an output
// lies at input*inputStride + output*outputStride. Sizes are padded with zeros to whole tiles.
//
//go:norace
func (m *Matrix) Fill(values []float32, inputs, inputStride, outputs, outputStride int) {
	m.Inputs, m.Outputs = RoundUp(inputs, TileOutputs), RoundUp(outputs, TileOutputs)
	m.weights = Resized(m.weights, m.Inputs*m.Outputs)
	m.scales, m.biases = Resized(m.scales, m.Outputs), Resized(m.biases, m.Outputs)
	clear(m.weights)
	for output := range outputs {
		column := values[output*outputStride:]
		largest := magnitude(smallestScale)
		for input := range inputs {
			largest = max(largest, magnitude(column[input*inputStride]))
		}
		m.scales[output] = fromMagnitude(largest) / 127
		factor := 1 / m.scales[output]
		packed := m.weights[output/TileOutputs*TileOutputs*m.Inputs+output%TileOutputs*2:]
		for input := range inputs {
			packed[input>>1*2*TileOutputs+input&1] = byte(round(column[input*inputStride] * factor))
		}
	}
}

// Apply returns rows times m, row after row, reusing the memory of out.
func (m *Matrix) Apply(out []float32, rows *Rows) []float32 {
	padded := RoundUp(rows.Count, tileRows)
	out = Resized(out, padded*m.Outputs)
	for column := 0; column < m.Outputs; column += TileOutputs {
		for row := 0; row < padded; row += tileRows {
			multiplyTile(&tile{
				out:       out[row*m.Outputs+column:][:(tileRows-1)*m.Outputs+TileOutputs],
				values:    rows.Values[row*rows.Stride:][:(tileRows-1)*rows.Stride+m.Inputs],
				weights:   m.weights[column*m.Inputs:][:TileOutputs*m.Inputs],
				rowScales: (*[tileRows]float32)(rows.Scales[row:]),
				scales:    (*[TileOutputs]float32)(m.scales[column:]),
				biases:    (*[TileOutputs]float32)(m.biases[column:]),
				outStride: m.Outputs, valueStride: rows.Stride,
			})
		}
	}
	return out[:rows.Count*m.Outputs]
}

// Raise lifts each of highest, none of which is negative, to the greatest value in its column of rows.
func Raise(highest, rows []float32) { raise(highest, rows) }

// Resized returns a slice of length n, in the memory of s if it fits. Its contents are arbitrary.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }
