package tensor

import "golang.org/x/sys/cpu"

func multiplyTile(t *tile) {
	switch {
	case cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512BW && len(t.weights)%(4*TileOutputs) == 0:
		multiplyTileVNNI(t)
	case cpu.X86.HasAVX2:
		multiplyTileAVX2(t)
	default:
		multiplyTilePortable(t)
	}
}

func quantizeRow(out []int16, row []float32) float32 {
	if cpu.X86.HasAVX2 && len(row) > 0 && len(row)%16 == 0 {
		return 1 / quantizeRowAVX2(out[:len(row)], row, smallestScale, largestValue)
	}
	return quantizeRowPortable(out, row)
}

func raise(highest, rows []float32) {
	if cpu.X86.HasAVX2 && len(rows) > 0 && len(highest)%16 == 0 && len(rows)%len(highest) == 0 {
		raiseAVX2(highest, rows)
	} else {
		raisePortable(highest, rows)
	}
}

//go:noescape
func raiseAVX2(highest, rows []float32)

//go:noescape
func multiplyTileVNNI(t *tile)

//go:noescape
func multiplyTileAVX2(t *tile)

//go:noescape
func quantizeRowAVX2(out []int16, row []float32, floor, limit float32) (factor float32)
