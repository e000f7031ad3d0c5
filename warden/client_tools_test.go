package warden_test

import (
	"encoding/json"
	"strings"
	"testing"

	"picket/warden"
)

func TestClientsTools(t *testing.T) {
	w := newWarden(t, "")
	for _, c := range readCases(t, "clients.txt") {
		tool, input, _ := strings.Cut(c.line, " ")
		got := w.Assess(warden.Action{Tool: tool, Input: json.RawMessage(input)})
		outcome := "waits"
		if got.Decision.Verdict == warden.Allow && got.Effect >= warden.Command {
			outcome = "passes"
		}
		if c.want != got.Decision.Rule && (c.want != outcome || got.Decision.Verdict == warden.Block) {
			t.Errorf("%s: got %s with effect %d, want %s", c.line, got.Decision.Why(), got.Effect, c.want)
		}
	}
}
