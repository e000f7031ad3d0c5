package features

import (
	"math"

	"picket/extract/internal/maincontent/forest"
)

const top = forest.Levels - 1

// table collects feature columns.
type table struct {
	forest.Table
}

func (t *table) add(value func(row int) byte) {
	column := forest.NewColumn(t.Rows)
	for row := range t.Rows {
		column[row] = value(row)
	}
	t.Columns = append(t.Columns, column)
}

// addAlike adds a feature that is the same for rows with the same key, and so is worked out once for a run of them.
func (t *table) addAlike(keys []int, value func(row int) byte) {
	column := forest.NewColumn(t.Rows)
	for row, key := range keys {
		if row > 0 && key == keys[row-1] {
			column[row] = column[row-1]
		} else {
			column[row] = value(row)
		}
	}
	t.Columns = append(t.Columns, column)
}

// addConstant adds a feature of the whole page.
func (t *table) addConstant(value byte) { t.add(func(int) byte { return value }) }

// addShifted adds the value that an earlier column has some rows away.
func (t *table) addShifted(column []byte, by int) {
	shifted := forest.NewColumn(t.Rows)
	if by < 0 {
		copy(shifted[min(-by, t.Rows):t.Rows], column)
	} else {
		copy(shifted, column[min(by, t.Rows):t.Rows])
	}
	t.Columns = append(t.Columns, shifted)
}

func (t *table) last() []byte { return t.Columns[len(t.Columns)-1] }

// amount puts a count or a size on a scale of two steps for each doubling.
func amount[T int | float32](value T) byte {
	const exponentBias, halfOctave = 127, 22
	return byte(min(math.Float32bits(max(float32(value), 0)+1)>>halfOctave-2*exponentBias, top))
}

// signedAmount is amount on both sides of the scale's middle.
func signedAmount[T int | float32](value T) byte {
	const middle = forest.Levels / 2
	if value < 0 {
		return middle - min(amount(-value), middle)
	}
	return middle + min(amount(value), middle-1)
}

// share puts a number from 0 to 1 on a scale of 32 steps.
func share(value float32) byte { return byte(min(max(value, 0), 1)*31 + 0.5) }

// signedShare puts a number from -1 to 1 on the whole scale.
func signedShare(value float32) byte { return byte((min(max(value, -1), 1) + 1) * top / 2) }

func flag(set bool) byte { return byte(one(set)) }

func one(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func ratio(part, whole float32) float32 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}
