package tensor

import "math"

const (
	// Values stay within this, so that 32-bit sums over 2,048 inputs cannot overflow.
	largestValue  = 8191
	smallestScale = 1e-20
)

// A tile is one call of a kernel. Apply has checked that the slices cover all that the kernel touches.
type tile struct {
	out                    []float32
	values                 []int16
	weights                []byte
	rowScales              *[tileRows]float32
	scales, biases         *[TileOutputs]float32
	outStride, valueStride int
}

// multiplyTilePortable is the kernel for processors that have no faster one.
//
//go:norace
func multiplyTilePortable(t *tile) {
	var all tileSums
	for row := range all {
		sums := &all[row]
		values := t.values[row*t.valueStride:]
		for pair := range len(t.weights) / (2 * TileOutputs) {
			first, second := int32(values[2*pair]), int32(values[2*pair+1])
			weights := (*[2 * TileOutputs]byte)(t.weights[pair*2*TileOutputs:])
			for i := range sums {
				sums[i] += first*int32(int8(weights[2*i])) + second*int32(int8(weights[2*i+1]))
			}
		}
	}
	t.store(&all)
}

type tileSums [tileRows][TileOutputs]int32

//go:norace
func (t *tile) store(sums *tileSums) {
	for row := range sums {
		for i, sum := range &sums[row] {
			// The outer conversion forbids a fused multiply-add, so that every kernel rounds alike.
			t.out[row*t.outStride+i] = float32(float32(sum)*t.rowScales[row]*t.scales[i]) + t.biases[i]
		}
	}
}

// quantizeRowPortable fills out with row divided by the scale that it returns.
//
//go:norace
func quantizeRowPortable(out []int16, row []float32) float32 {
	largest := magnitude(smallestScale)
	for _, value := range row {
		largest = max(largest, magnitude(value))
	}
	factor := largestValue / fromMagnitude(largest)
	for i, value := range row {
		out[i] = int16(round(value * factor))
	}
	return 1 / factor
}

// raisePortable relies on floats that are not negative ordering as their bits do. Integers compare without a branch.
//
//go:norace
func raisePortable(highest, rows []float32) {
	for ; len(rows) > 0; rows = rows[len(highest):] {
		for i, value := range rows[:len(highest)] {
			highest[i] = fromMagnitude(uint32(max(int32(math.Float32bits(highest[i])), int32(math.Float32bits(value)))))
		}
	}
}

// magnitude returns bits that order as absolute values do. Integers compare faster than floats.
func magnitude(value float32) uint32 { return math.Float32bits(value) &^ (1 << 31) }

func fromMagnitude(bits uint32) float32 { return math.Float32frombits(bits) }

// round rounds a value of less than 2¹⁴ in size, without a branch on its sign.
func round(value float32) int32 { return int32(value+(1<<14+0.5)) - 1<<14 }
