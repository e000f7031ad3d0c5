package tensor

func multiplyTile(t *tile) {
	var sums tileSums
	sumTileNEON(t, &sums)
	t.store(&sums)
}

func raise(highest, rows []float32) { raisePortable(highest, rows) }

func quantizeRow(out []int16, row []float32) float32 { return quantizeRowPortable(out, row) }

//go:noescape
func sumTileNEON(t *tile, sums *tileSums)
