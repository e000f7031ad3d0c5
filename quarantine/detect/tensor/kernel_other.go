//go:build !amd64

package tensor

func multiplyTile(t *tile) { multiplyTilePortable(t) }

func quantizeRow(out []int16, row []float32) float32 { return quantizeRowPortable(out, row) }
