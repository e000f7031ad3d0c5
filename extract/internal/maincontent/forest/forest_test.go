package forest_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"picket/extract/internal/maincontent/forest"
)

// examples returns random rows whose target is true when exactly one of two features is high.
func examples(rows int, seed uint64) forest.Examples {
	random := rand.New(rand.NewPCG(seed, 0))
	e := forest.Examples{Table: forest.Table{Rows: rows}}
	for range 4 {
		column := forest.NewColumn(rows)
		for row := range rows {
			column[row] = byte(random.IntN(forest.Levels))
		}
		e.Columns = append(e.Columns, column)
	}
	for row := range rows {
		target := float32(0)
		if (e.Columns[1][row] >= 20) != (e.Columns[3][row] >= 63) {
			target = 1
		}
		e.Targets, e.Weights, e.Groups = append(e.Targets, target), append(e.Weights, 1), append(e.Groups, row/10)
	}
	return e
}

var settings = forest.Settings{Trees: 30, Rate: 0.3, Ridge: 1, FeatureShare: 1, GroupShare: 0.8, SampleSize: 1000}

func TestFitLearnsARuleThatHoldsOnNewRows(t *testing.T) {
	fitted, unseen := forest.Fit(examples(3000, 1), settings), examples(501, 2)
	for row, probability := range fitted.Predict(unseen.Table) {
		if (probability > 0.5) != (unseen.Targets[row] == 1) {
			t.Errorf("row %d: probability %.2f, target %v", row, probability, unseen.Targets[row])
		}
	}
}

func TestFitIsRepeatable(t *testing.T) {
	if !slices.Equal(forest.Fit(examples(300, 1), settings), forest.Fit(examples(300, 1), settings)) {
		t.Error("two fits of the same rows differ")
	}
}
