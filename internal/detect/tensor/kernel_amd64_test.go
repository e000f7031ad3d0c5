package tensor

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// Apply takes the widest kernel that the processor has, so the narrower ones are called here.
func TestKernelsGiveTheSameBits(t *testing.T) {
	kernels := map[string]func(*tile){"portable": multiplyTilePortable}
	if cpu.X86.HasAVX2 {
		kernels["AVX2"] = multiplyTileAVX2
	}
	const inputs = 384
	values := randomValues(rand.New(rand.NewPCG(7, 8)), TileOutputs*inputs)
	var m Matrix
	var rows Rows
	m.Fill(values, inputs, 1, TileOutputs, inputs)
	copy(m.biases, values)
	rows.Quantize(values, tileRows, inputs, inputs)
	for name, multiply := range kernels {
		want := make([]float32, tileRows*TileOutputs)
		multiply(&tile{
			out: want, values: rows.Values, weights: m.weights, outStride: TileOutputs, valueStride: inputs,
			rowScales: (*[tileRows]float32)(rows.Scales), scales: (*[TileOutputs]float32)(m.scales), biases: (*[TileOutputs]float32)(m.biases),
		})
		if got := m.Apply(nil, &rows); !slices.Equal(got, want) {
			t.Errorf("got %v, but the %s kernel gives %v", got, name, want)
		}
	}
}
