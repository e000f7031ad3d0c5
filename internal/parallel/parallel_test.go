package parallel

import (
	"slices"
	"testing"
)

func TestEachCallsEveryNumberOnce(t *testing.T) {
	for _, count := range []int{0, 1, 100} {
		calls := make([]int, count)
		Each(count, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, count)) {
			t.Errorf("calls: %v", calls)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Start(func() int { panic("broken") })()
}
