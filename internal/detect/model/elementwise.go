package model

// These loops touch only memory that one goroutine owns or that never changes.
// They are marked norace because checking each access makes tests ten times slower.

import (
	"math"
	"sync"

	"picket/internal/detect/tensor"
)

type layerNorm struct{ gains, biases []float32 }

func loadNorm(file *tensor.File, name string) layerNorm {
	return layerNorm{gains: file.Floats(name + ".gains"), biases: file.Floats(name + ".biases")}
}

// addAndApply adds update to states and normalises each state.
//
//go:norace
func (n layerNorm) addAndApply(states, update []float32) {
	const epsilon = 1e-12
	gains, biases := (*[width]float32)(n.gains), (*[width]float32)(n.biases)
	for start := 0; start < len(states); start += width {
		state, change := (*[width]float32)(states[start:]), (*[width]float32)(update[start:])
		var sum, squares float32
		for i := range state {
			value := state[i] + change[i]
			state[i] = value
			sum += value
			squares += value * value
		}
		mean := sum / width
		factor := float32(1 / math.Sqrt(math.Abs(float64(squares/width-mean*mean))+epsilon))
		for i := range state {
			state[i] = (state[i]-mean)*factor*gains[i] + biases[i]
		}
	}
}

//go:norace
func meanState(states []float32) (mean [width]float32) {
	share := width / float32(len(states))
	for start := 0; start < len(states); start += width {
		for i, value := range (*[width]float32)(states[start:]) {
			mean[i] += value * share
		}
	}
	return mean
}

// A table holds a function's values at even steps, from -tableReach up to tableReach.
type table [2 * tableReach * tableSteps]float32

const (
	tableReach = 16
	tableSteps = 128
)

func lazyTable(f func(float64) float64) func() *table {
	return sync.OnceValue(func() *table {
		var t table
		for i := range t {
			t[i] = float32(f((float64(i)+0.5)/tableSteps - tableReach))
		}
		return &t
	})
}

//go:norace
func (t *table) at(x float32) float32 {
	return t[min(max(int(x*tableSteps+tableReach*tableSteps), 0), len(t)-1)]
}

var (
	normalDistribution = lazyTable(func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
	exponential        = lazyTable(math.Exp)
)

//go:norace
func gelu(values []float32) {
	below := normalDistribution()
	for i, value := range values {
		values[i] = value * below.at(value)
	}
}

// softmax turns values, times scale, into shares that add up to one.
//
//go:norace
func softmax(values []float32, scale float32) {
	exp := exponential()
	highest := values[0]
	for _, value := range values {
		if value > highest {
			highest = value
		}
	}
	var sum float32
	for i, value := range values {
		values[i] = exp.at((value - highest) * scale)
		sum += values[i]
	}
	share := 1 / sum
	for i := range values {
		values[i] *= share
	}
}
