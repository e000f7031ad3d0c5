package tensor

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomValues(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestApplyMatchesTheExactProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var m Matrix
	var rows Rows
	var got []float32
	for range 40 {
		count, inputs, outputs := 1+random.IntN(9), 16*(1+random.IntN(6)), 1+random.IntN(40)
		left, right := randomValues(random, count*inputs), randomValues(random, inputs*outputs)
		m.Fill(right, inputs, outputs, outputs, 1)
		rows.Quantize(left, count, inputs, inputs)
		got = m.Apply(got, &rows)
		for cell := range count * outputs {
			row, output := cell/outputs, cell%outputs
			var want float32
			for input := range inputs {
				want += left[row*inputs+input] * right[input*outputs+output]
			}
			if value := got[row*m.Outputs+output]; math.Abs(float64(value-want)) > 0.03*math.Sqrt(float64(inputs)) {
				t.Fatalf("%dx%dx%d at %d,%d: got %v, want %v", count, inputs, outputs, row, output, value, want)
			}
		}
	}
}

func TestFastKernelsMatchThePortableOnes(t *testing.T) {
	const inputs = 2048
	random := rand.New(rand.NewPCG(3, 4))
	for name, values := range map[string][]float32{
		"random":  randomValues(random, TileOutputs*inputs),
		"extreme": slices.Repeat([]float32{-7}, TileOutputs*inputs),
		"zero":    make([]float32, TileOutputs*inputs),
	} {
		var m Matrix
		var rows Rows
		m.Fill(values, inputs, 1, TileOutputs, inputs)
		copy(m.biases, values)
		rows.Quantize(values, tileRows, inputs, inputs)
		portableRow := make([]int16, inputs)
		quantizeRowPortable(portableRow, values[:inputs])
		if !slices.EqualFunc(portableRow, rows.Values[:inputs], func(a, b int16) bool { return max(a-b, b-a) <= 1 }) {
			t.Errorf("%s: the rows are quantised differently", name)
		}
		want := make([]float32, tileRows*TileOutputs)
		multiplyTilePortable(&tile{
			out: want, values: rows.Values, weights: m.weights, outStride: TileOutputs, valueStride: inputs,
			rowScales: (*[tileRows]float32)(rows.Scales), scales: (*[TileOutputs]float32)(m.scales), biases: (*[TileOutputs]float32)(m.biases),
		})
		got := m.Apply(nil, &rows)
		if !slices.EqualFunc(got, want, func(a, b float32) bool { return max(a-b, b-a) <= 0.02 }) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if name == "extreme" && math.Abs(float64(got[0])-(49*inputs-7)) > 1 {
			t.Errorf("the sums overflowed: %v", got[0])
		}
	}
}

func TestRaiseTakesEachColumnsMaximum(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, width := range []int{5, 16, 64} {
		rows, got, want := randomValues(random, 3*width), make([]float32, width), make([]float32, width)
		for i, value := range rows {
			want[i%width] = max(want[i%width], value)
		}
		if Raise(got, rows); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func safetensors(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func TestFileReadsTensorsAndNamesAMissingOne(t *testing.T) {
	file, err := Open(safetensors(`{"one":{"data_offsets":[0,4]},"beyond":{"data_offsets":[0,8]}}`, "\x00\x00\x80\x3f"))
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Floats("one"); !slices.Equal(got, []float32{1}) || file.Err() != nil {
		t.Errorf("got %v, %v", got, file.Err())
	}
	if file.Bytes("beyond") != nil || file.Err() == nil {
		t.Error("a tensor past the end of the file was read")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(safetensors(`{"m.weights":{"data_offsets":[0,4]}}`, "abcd"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := Open(data); err == nil && len(file.Matrix("m").weights) == 0 && file.Err() == nil {
			t.Error("an empty matrix is no error")
		}
	})
}
