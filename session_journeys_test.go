package picket_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket"
	"picket/internal/testbin"
)

// installed is a client of the installed program.
type installed struct{ *sdk.ClientSession }

func startInstalled(t *testing.T, sites *twoSites) installed {
	t.Helper()
	server := testbin.Command(t, t.TempDir(), "mcp", "--allow-private="+strings.TrimPrefix(sites.main, "http://"))
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return installed{client}
}

func (c installed) call(t *testing.T, tool string, arguments map[string]any) (result *sdk.CallToolResult, text string) {
	t.Helper()
	result, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		t.Fatal(err)
	}
	text = result.Content[0].(*sdk.TextContent).Text
	t.Log(tool, text)
	return result, text
}

// TestJourneys works other people's software, which scripts/install-tools installs, from the views alone.
func TestJourneys(t *testing.T) {
	t.Parallel()
	sites := newTwoSites(t, picket.SessionConfig{})
	for prefix, folder := range map[string]string{"/npm/": "node_modules", "/manual/": buildManual(t)} {
		sites.others.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
			// Their pages may name real hosts, which no test may reach.
			w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
			http.StripPrefix(prefix, http.FileServer(http.Dir(folder))).ServeHTTP(w, r)
		})
	}
	client := startInstalled(t, sites)
	sites.runCases(t, "fixtures/journeys/*.txt", func(t *testing.T, name, html string) (string, driver) {
		sites.files.Store(name, html)
		opened, view := client.call(t, "picket_open", map[string]any{"url": sites.main + name})
		if opened.IsError {
			t.FailNow()
		}
		session := opened.StructuredContent.(map[string]any)["session"]
		drive := func(list string) (string, error) {
			result, text := client.call(t, "picket_act", map[string]any{"session": session, "steps": json.RawMessage("[" + list + "]")})
			if result.IsError {
				return "", errors.New(text)
			}
			return text, nil
		}
		t.Cleanup(func() { // The test's own context has ended by then.
			_, _ = client.CallTool(context.Background(), &sdk.CallToolParams{
				Name: "picket_act", Arguments: map[string]any{"session": session, "steps": []picket.Step{{Do: "close"}}},
			})
		})
		return view, drive
	})
}

// buildManual returns the folder of a site that MkDocs Material has built.
func buildManual(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{
		"mkdocs.yml":    {Data: []byte("site_name: Harbour\ntheme: {name: material, font: false}\nmarkdown_extensions: [pymdownx.superfences, pymdownx.tabbed: {alternate_style: true}]")},
		"docs/index.md": {Data: []byte("# Welcome\n\nThe ferry leaves from the north pier.")},
		"docs/safety.md": {Data: []byte("# Safety\n\nLifejackets are kept by the quartermaster.\n\n" +
			"=== \"Summer\"\n\n    Six sailings a day\n\n=== \"Winter\"\n\n    Two sailings a day\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	build := exec.Command(filepath.Join(testbin.Root(), ".tools", "python", "bin", "mkdocs"), "build", "--quiet")
	build.Dir = folder
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("mkdocs (scripts/install-tools installs it): %v\n%s", err, output)
	}
	return filepath.Join(folder, "site")
}

func TestTheToolListIsShort(t *testing.T) {
	t.Parallel()
	// The list has about 4.2 bytes to a token, and must stay under 2,600 tokens.
	const mostBytes = 10_400
	list, err := startInstalled(t, newTwoSites(t, picket.SessionConfig{})).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(list.Tools); len(text) > mostBytes {
		t.Errorf("the tool list has %d bytes", len(text))
	}
}
