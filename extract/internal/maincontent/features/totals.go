package features

import "picket/extract/internal/passage"

// totals holds running sums: totals[i] is the sum of the first i values.
type totals []float32

func totalsOf(count int, value func(int) float32) totals {
	sums := make(totals, count+1)
	for i := range count {
		sums[i+1] = sums[i] + value(i)
	}
	return sums
}

// between returns the sum of the values from first up to end, which may lie out of range.
func (t totals) between(first, end int) float32 {
	return t[min(max(end, 0), len(t)-1)] - t[min(max(first, 0), len(t)-1)]
}

func (t totals) in(e *passage.Element) float32 { return t[e.End] - t[e.First] }

func (t totals) at(i int) float32 { return t[i+1] - t[i] }

func (t totals) all() float32 { return t[len(t)-1] }
