package upstream

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/canon"
)

func TestVariablesWithoutBracesAreReadAsTheirClientReadsThem(t *testing.T) {
	const server = `"command": "x", "args": ["$A/a"], "env": {"WHOLE": "$A", "PART": "pa$A", "UNSET": "$B", "PATH": "/opt:$PATH"}`
	variables := Variables{Lookup: func(name string) (string, bool) { return "set", name != "B" }}
	for config, want := range map[string]string{
		`{"mcpServers": {"s": {` + server + `, "trust": true}}}`:                                                        "set/a set paset $B /opt:set",
		`{"mcpServers": {"s": {` + server + `}}}`:                                                                       "$A/a set pa$A $B /opt:set",
		"[mcp_servers.s]\ncommand = 'x'\nargs = ['${A}']\nenv = {WHOLE = '$A', PART = 'a', UNSET = 'b', PATH = '/opt'}": "${A} $A a b /opt",
	} {
		manifest, err := canon.Parse([]byte(config))
		if err != nil {
			t.Fatal(err)
		}
		l, err := variables.Expand(manifest.Launches[0])
		if got := strings.Join(append(l.Args, l.Env["WHOLE"], l.Env["PART"], l.Env["UNSET"], l.Env["PATH"]), " "); got != want || err != nil {
			t.Errorf("%s: got %q, %v", config, got, err)
		}
	}
}

func TestTheCommandIsFoundOnTheServersOwnPath(t *testing.T) {
	want := filepath.Join(t.TempDir(), "node")
	if err := os.WriteFile(want, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if got := programPath(canon.Launch{Command: "node", Env: map[string]string{"PATH": filepath.Dir(want)}}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
