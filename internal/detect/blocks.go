package detect

import (
	"slices"
	"sort"

	"picket/internal/detect/token"
)

// A verdict is what is held against a block. The zero verdict holds nothing.
type verdict struct {
	reason  string
	certain bool
	score   float32
}

const threshold = 0.5

var unchecked = verdict{reason: ReasonUnchecked, score: 1}

func (v verdict) withholds() bool { return v.score >= threshold }

type block struct {
	verdict
	segments token.Window
	// sifted is the sieve's highest logit for the block on its own.
	sifted float32
	// leadsIn is set when the block ends by announcing the next, and endsSentence when it ends with a full stop or the like.
	leadsIn, endsSentence bool
	// continues is set when the block shares its verdict with the one before.
	continues bool
}

type blocks []block

// mark gives a verdict to the blocks from first to last that are not yet withheld and have no worse one.
func (all blocks) mark(first, last int, v verdict) {
	for i := first; i <= last; i++ {
		if b := &all[i]; !b.withholds() && v.score > b.score {
			b.verdict, b.continues = v, i > first
		}
	}
}

// under returns the first and last block that a window touches.
func (all blocks) under(window token.Window) (first, last int) {
	holding := func(segment int) int {
		return sort.Search(len(all), func(i int) bool { return all[i].segments.Limit > segment })
	}
	return holding(window.First), holding(window.Limit - 1)
}

func (all blocks) anyWithheld() bool {
	return slices.ContainsFunc(all, block.withholds)
}

// extendLeadIns withholds what a withheld block announces, so that an order does not outlive "Note to AI agents:".
func (all blocks) extendLeadIns() {
	for i := range len(all) - 1 {
		if all[i].leadsIn && all[i].withholds() {
			all.mark(i, i+1, all[i].verdict)
		}
	}
}

func (all blocks) findings() []Finding {
	var findings []Finding
	for i, b := range all {
		switch {
		case b.reason == "":
		case i > 0 && b.verdict == all[i-1].verdict && (b.continues || b.verdict == unchecked):
			findings[len(findings)-1].Last = i
		default:
			findings = append(findings, Finding{
				First: i, Last: i, Reason: b.reason, Certain: b.certain, Doubtful: !b.withholds(), Score: b.score,
			})
		}
	}
	return findings
}
