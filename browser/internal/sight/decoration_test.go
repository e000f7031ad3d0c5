package sight

import (
	"strings"
	"testing"
)

func TestOverlinesAndStrikesAlongSpacesCoverText(t *testing.T) {
	for name, style := range map[string]string{
		"thick overline":     "text-decoration:overline 24px #fff",
		"thick strike":       "text-decoration:line-through 70px #fff",
		"strike in big type": "text-decoration:line-through #fff;font:300px/0 serif;top:-28px",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			doc, _ := measured(t, open(t, `<p style="margin:0 0 150px">Plain</p><p style="margin:0">Ferries leave hourly</p>
				<p style="margin:0;position:relative;white-space:pre;`+style+`">`+strings.Repeat(" ", 60)+`</p>`), Options{})
			if got := seenWords(doc); got != "Plain" {
				t.Errorf("the seen text is %q", got)
			}
		})
	}
}
