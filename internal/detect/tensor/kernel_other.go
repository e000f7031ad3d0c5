//go:build !amd64 && !arm64

package tensor

func multiplyTile(t *tile) { multiplyTilePortable(t) }

func raise(highest, rows []float32) { raisePortable(highest, rows) }

func quantizeRow(out []int16, row []float32) float32 { return quantizeRowPortable(out, row) }
