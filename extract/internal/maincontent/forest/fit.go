package forest

import (
	"math"
	"math/rand/v2"
)

// Examples are rows with the probability that each should get.
type Examples struct {
	Table
	Targets []float32
	Weights []float32
	Groups  []int // rows of one group are alike, so they are sampled together
}

// Settings steer Fit.
type Settings struct {
	Trees        int
	Rate         float64 // how much of each tree's best step is taken
	Ridge        float64 // pulls a leaf with little weight towards zero
	FeatureShare float64 // of the features, tried for each split
	GroupShare   float64 // of the groups, shown to each tree
	SampleSize   int     // rows that splits are chosen on
	Seed         uint64
}

// Fit minimises weighted cross-entropy by Newton steps. The same input gives the same Forest.
func Fit(examples Examples, settings Settings) Forest {
	f := fitter{Examples: examples, Settings: settings, random: rand.New(rand.NewPCG(settings.Seed, 0))}
	sums := make([]int32, len(NewColumn(examples.Rows)))
	rows := make([]sampled, examples.Rows)
	for row, weight := range examples.Weights {
		rows[row] = sampled{row: int32(row), weight: weight}
	}
	// Looking at every row costs far more than a tree does, so several trees draw from one pool.
	const treesPerPool, samplesPerPool = 20, 4
	var pool, drawn []sampled
	forest := make(Forest, settings.Trees)
	for i := range forest {
		if i%treesPerPool == 0 {
			pool = f.sample(pool[:0], rows, sums, samplesPerPool*f.SampleSize, 1)
		}
		drawn = f.sample(drawn[:0], pool, sums, f.SampleSize, f.GroupShare)
		forest[i] = f.grow(drawn)
		forest[i].addTo(sums, examples.Table)
	}
	return forest
}

type fitter struct {
	Examples
	Settings
	random *rand.Rand
}

// slope is the first and second derivative of the loss.
type slope struct {
	gradient, curvature float32
}

func (s *slope) add(other slope) {
	s.gradient += other.gradient
	s.curvature += other.curvature
}

type sampled struct {
	slope
	weight float32
	row    int32
	leaf   uint8
}

// sample draws rows in proportion to how much they matter, and scales them to stand for the rest.
func (f *fitter) sample(buffer, rows []sampled, sums []int32, size int, groupShare float64) []sampled {
	group, shown, total := -1, false, float32(0)
	importance := func(s slope) float32 { return max(s.gradient, -s.gradient) + s.curvature }
	for _, s := range rows {
		if f.Groups[s.row] != group {
			group, shown = f.Groups[s.row], f.random.Float64() < groupShare
		}
		if shown {
			p := probability(sums[s.row])
			s.slope = slope{s.weight * (p - f.Targets[s.row]), s.weight * p * (1 - p)}
			buffer = append(buffer, s)
			total += importance(s.slope)
		}
	}
	drawn := buffer[:0]
	for _, s := range buffer {
		if chance := min(1, importance(s.slope)*float32(size)/total); f.random.Float32() < chance {
			drawn = append(drawn, sampled{slope: slope{s.gradient / chance, s.curvature / chance}, weight: s.weight / chance, row: s.row})
		}
	}
	return drawn
}

func (f *fitter) grow(rows []sampled) Tree {
	var tree Tree
	for depth := range tree.Splits {
		split := f.bestSplit(rows, 1<<depth)
		tree.Splits[depth] = split
		for i := range rows {
			if f.Columns[split.Feature][rows[i].row] >= split.Level {
				rows[i].leaf |= 1 << depth
			}
		}
	}
	var leaves [leafCount]slope
	for _, row := range rows {
		leaves[row.leaf].add(row.slope)
	}
	for i, leaf := range leaves {
		step := -f.Rate * float64(leaf.gradient) / (float64(leaf.curvature) + f.Ridge)
		tree.Leaves[i] = int16(math.Round(min(max(step, -1), 1) / leafUnit))
	}
	return tree
}

func (f *fitter) bestSplit(rows []sampled, leaves int) Split {
	var best Split
	var bestGain float32
	var histogram [leafCount][Levels]slope
	for feature, column := range f.Columns {
		if f.random.Float64() >= f.FeatureShare {
			continue
		}
		clear(histogram[:leaves])
		for _, row := range rows {
			histogram[row.leaf%leafCount][column[row.row]%Levels].add(row.slope)
		}
		for level, gain := range f.gains(histogram[:leaves]) {
			if gain > bestGain {
				best, bestGain = Split{uint16(feature), uint8(level)}, gain
			}
		}
	}
	return best
}

// gains returns, for each level, how far a split there would lower the loss.
func (f *fitter) gains(histogram [][Levels]slope) (gains [Levels]float32) {
	ridge := float32(f.Ridge)
	score := func(s slope) float32 { return s.gradient * s.gradient / (s.curvature + ridge) }
	for leaf := range histogram {
		var all, below slope
		for _, bin := range &histogram[leaf] {
			all.add(bin)
		}
		var gain float32
		for level, bin := range &histogram[leaf] {
			gains[level] += gain
			if bin.curvature > 0 {
				below.add(bin)
				gain = score(below) + score(slope{all.gradient - below.gradient, max(all.curvature-below.curvature, 0)}) - score(all)
			}
		}
	}
	return gains
}
