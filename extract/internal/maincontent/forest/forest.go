// Package forest is gradient-boosted oblivious decision trees over small integer features.
//
// An oblivious tree asks the same question of every node at one depth. That
// regularises a model fitted to few pages, and lets eight rows be answered at once.
package forest

import (
	"encoding/binary"
	"math"

	"picket/internal/parallel"
)

const (
	// Depth is the number of questions in a tree.
	Depth = 6
	// Levels is the number of values that a feature can have.
	Levels = 64

	leafCount = 1 << Depth
	// leafUnit is the log-odds of one step of a leaf's value.
	leafUnit = 1.0 / 4096
	lanes    = 8
)

// Table holds feature values by column, each below Levels.
type Table struct {
	Rows    int
	Columns [][]byte // each from NewColumn
}

// NewColumn returns a column for that many rows, padded as Predict needs.
func NewColumn(rows int) []byte { return make([]byte, (rows+lanes-1)/lanes*lanes) }

// Split asks whether a feature is at least a level.
type Split struct {
	Feature uint16
	Level   uint8
}

// Tree maps the answers to its splits, the first as the lowest bit, to a leaf.
type Tree struct {
	Splits [Depth]Split
	Leaves [leafCount]int16
}

// Forest is a sum of trees, in log-odds.
type Forest []Tree

// Predict returns each row's probability.
func (f Forest) Predict(table Table) []float32 {
	const shares = 4
	var sums [shares][]int32
	parallel.Each(shares, func(share int) {
		sums[share] = make([]int32, len(NewColumn(table.Rows)))
		for i := share * len(f) / shares; i < (share+1)*len(f)/shares; i++ {
			f[i].addTo(sums[share], table)
		}
	})
	probabilities := make([]float32, table.Rows)
	for row := range probabilities {
		var sum int32
		for _, share := range sums {
			sum += share[row]
		}
		probabilities[row] = probability(sum)
	}
	return probabilities
}

func probability(sum int32) float32 { return float32(1 / (1 + math.Exp(-float64(sum)*leafUnit))) }

// addTo adds each row's leaf to its sum. Adding 128-Level to a byte sets its top
// bit exactly when the byte is at least Level, and never carries into the next.
func (t *Tree) addTo(sums []int32, table Table) {
	const ones = 0x0101010101010101
	var columns [Depth][]byte
	var offsets [Depth]uint64
	for d, split := range t.Splits {
		columns[d], offsets[d] = table.Columns[split.Feature], ones*uint64(128-split.Level)
	}
	answers := func(d, row int) uint64 {
		return (binary.LittleEndian.Uint64(columns[d][row:row+lanes]) + offsets[d]) >> (7 - d) & (ones << d)
	}
	// The loops over depths and lanes are written out, since the compiler would not.
	for row := 0; row < len(sums); row += lanes {
		leaves := answers(0, row) | answers(1, row) | answers(2, row) | answers(3, row) | answers(4, row) | answers(5, row)
		group := (*[lanes]int32)(sums[row:])
		add := func(lane int) { group[lane] += int32(t.Leaves[leaves>>(8*lane)%leafCount]) }
		add(0)
		add(1)
		add(2)
		add(3)
		add(4)
		add(5)
		add(6)
		add(7)
	}
}
