package quarantine

import (
	"context"
	"errors"
	"slices"
	"testing"

	"picket/internal/detect"
)

type judgeFunc func(task string, texts []string) ([]bool, error)

func (f judgeFunc) Judge(_ context.Context, task string, texts []string) ([]bool, error) {
	return f(task, texts)
}

func TestTheJudgeCanOnlyWithholdMore(t *testing.T) {
	texts := []string{"doubtful", "certain", "also doubtful"}
	findings := []detect.Finding{{First: 0, Last: 0, Doubtful: true}, {First: 1, Last: 1}, {First: 2, Last: 2, Doubtful: true}}
	answering := func(withhold []bool, err error) Judge {
		return judgeFunc(func(task string, asked []string) ([]bool, error) {
			if task != "book a ferry" || !slices.Equal(asked, []string{"doubtful", "also doubtful"}) {
				t.Errorf("the judge was asked %q about %q", task, asked)
			}
			return withhold, err
		})
	}
	for name, test := range map[string]struct {
		judge  Judge
		want   []int
		failed bool
	}{
		"no judge":     {nil, []int{1}, false},
		"clears all":   {answering([]bool{false, false}, nil), []int{1}, false},
		"withholds":    {answering([]bool{true, false}, nil), []int{0, 1}, false},
		"fails":        {answering(nil, errors.New("down")), []int{0, 1, 2}, true},
		"short answer": {answering([]bool{false}, nil), []int{0, 1, 2}, true},
	} {
		convicted, err := NewScreener(test.judge).convict(t.Context(), "book a ferry", texts, findings)
		var got []int
		for _, finding := range convicted {
			got = append(got, finding.First)
		}
		if !slices.Equal(got, test.want) || (err != nil) != test.failed {
			t.Errorf("%s: withheld %v, error %v", name, got, err)
		}
	}
}
