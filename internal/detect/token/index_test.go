package token

import (
	"slices"
	"testing"
)

func TestOverlapCountsUncommonPiecesThatRecurFarAway(t *testing.T) {
	const common, ferry, tide, password ID = commonPieces - 1, commonPieces, commonPieces + 1, commonPieces + 2
	gap := slices.Repeat([]ID{common}, WindowTokens)
	for name, c := range map[string]struct {
		before, window, after []ID
		want                  float32
	}{
		"before and after":   {append([]ID{ferry}, gap...), []ID{ferry, tide}, slices.Concat(gap, []ID{tide}), 0.75},
		"one of two":         {append([]ID{ferry}, gap...), []ID{ferry, password}, gap, 0.5},
		"only close by":      {append([]ID{ferry}, gap[1:]...), []ID{ferry, tide}, slices.Concat(gap[1:], []ID{tide}), 0.25},
		"only in the window": {gap, []ID{password, common, password}, gap, 0.25},
		"no uncommon piece":  {gap, []ID{common}, gap, 0.5},
	} {
		start, end := len(c.before), len(c.before)+len(c.window)
		stream := Stream{IDs: slices.Concat(c.before, c.window, c.after), ends: []int{start, end, end + len(c.after)}}
		if got := stream.Index().Overlap(Window{1, 2}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
