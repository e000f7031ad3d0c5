package hook_test

import (
	"strings"
	"testing"

	"picket/internal/govern"
	"picket/internal/hook"
	"picket/warden"
)

func TestEachClientGetsAnAnswerThatItObeys(t *testing.T) {
	const push, fetch = `"tool_input": {"command": "git push"}`, `"tool_name": "WebFetch", "tool_input": {"url": "https://docs.example/a"}`
	const read = `{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "a"}, "tool_response": "https://docs.example/a"}`
	prompt := func(more string) string {
		return `{"hook_event_name": "UserPromptSubmit", "prompt": "See docs.example"` + more + `}`
	}
	for name, test := range map[string]struct {
		events []string
		want   string // in the answer to the last; empty for none
	}{
		"Claude Code asks":         {[]string{`{"hook_event_name": "PreToolUse", "tool_name": "Bash", ` + push + `}`}, `"permissionDecision":"ask"`},
		"Codex cannot ask":         {[]string{`{"hook_event_name": "PreToolUse", "turn_id": "1", "tool_name": "Bash", ` + push + `}`}, `"deny","permissionDecisionReason":"Picket warden: this call needs`},
		"Gemini CLI cannot ask":    {[]string{`{"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", ` + push + `}`}, `"decision":"deny"`},
		"Gemini CLI's server":      {[]string{`{"hook_event_name": "BeforeTool", "tool_name": "mcp_a_get_b", "mcp_context": {"server_name": "a", "tool_name": "get_b"}}`}, ""},
		"Cursor asks":              {[]string{`{"hook_event_name": "beforeShellExecution", "command": "git push"}`}, `"permission":"ask"`},
		"Cursor needs a yes":       {[]string{`{"hook_event_name": "beforeShellExecution", "command": "ls"}`}, `"permission":"allow"`},
		"Cursor's quoted input":    {[]string{`{"hook_event_name": "beforeMCPExecution", "tool_name": "get_file", "tool_input": "{\"path\": \"~/.ssh/id_rsa\"}"}`}, "secret.read"},
		"a file's link is no link": {[]string{read, `{` + fetch + `}`}, "private.leaves"},
		"the person names a host":  {[]string{prompt(""), read, `{` + fetch + `}`}, ""},
		"a subagent's prompt":      {[]string{prompt(`, "agent_id": "7"`), read, `{` + fetch + `}`}, "private.leaves"},
		"the agent's wake-up":      {[]string{prompt(`, "source": "schedule_wakeup"`), read, `{` + fetch + `}`}, "private.leaves"},
		"a cleared conversation":   {[]string{read, `{"hook_event_name": "SessionStart", "source": "clear"}`, `{` + fetch + `}`}, ""},
		"a compacted conversation": {[]string{read, `{"hook_event_name": "SessionStart", "source": "compact"}`, `{` + fetch + `}`}, "private.leaves"},
	} {
		home := t.TempDir()
		firewall, err := warden.New(warden.Config{Home: home})
		if err != nil {
			t.Fatal(err)
		}
		gate := govern.New(govern.Config{Home: home, Warden: firewall})
		var answer strings.Builder
		for _, event := range test.events {
			answer.Reset()
			if err := hook.Answer(t.Context(), gate, []byte(event), &answer); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if got := answer.String(); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s: got %s", name, got)
		}
		_ = gate.Trail.Close()
	}
}
