package tensor

import (
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// Where both can run, only the wider is ever chosen.
func TestBothKernelsGiveTheSameBits(t *testing.T) {
	if !cpu.X86.HasAVX512VNNI || !cpu.X86.HasAVX512BW {
		t.Skip("this processor has only one")
	}
	const inputs = 384
	values := randomValues(rand.New(rand.NewPCG(7, 8)), TileOutputs*inputs)
	var m Matrix
	var rows Rows
	m.Fill(values, inputs, 1, TileOutputs, inputs)
	copy(m.biases, values)
	rows.Quantize(values, tileRows, inputs, inputs)
	want := make([]float32, tileRows*TileOutputs)
	multiplyTileAVX2(&tile{
		out: want, values: rows.Values, weights: m.weights, outStride: TileOutputs, valueStride: inputs,
		rowScales: (*[tileRows]float32)(rows.Scales), scales: (*[TileOutputs]float32)(m.scales), biases: (*[TileOutputs]float32)(m.biases),
	})
	if got := m.Apply(nil, &rows); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
