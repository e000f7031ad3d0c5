package gateway_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/canon"
	"picket/internal/testbin"
)

// The tests in this file put the protocol's reference servers behind the installed program.

func referenceServer(t testing.TB, name string, args ...string) canon.Launch {
	t.Helper()
	script := filepath.Join(testbin.Root(), "node_modules", "@modelcontextprotocol", "server-"+name, "dist", "index.js")
	if _, err := os.Stat(script); err != nil {
		t.Fatalf("run npm ci in the project's root: %v", err)
	}
	return canon.Launch{Name: name, Command: "node", Args: append([]string{script}, args...)}
}

// bothWays returns a client of the server itself, and one of the gateway in front of it.
func bothWays(t testing.TB, launch canon.Launch, options *sdk.ClientOptions) (direct, guarded client) {
	t.Helper()
	bare := &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}
	direct = startProgram(t, exec.Command(launch.Command, launch.Args...), withHandshake, bare)
	args := append([]string{"gateway", "--rate", "0", "--name", launch.Name, "--", launch.Command}, launch.Args...)
	return direct, startProgram(t, testbin.Command(t, t.TempDir(), args...), withHandshake, options)
}

func expectSameTools(t *testing.T, prefix string, direct, guarded client) {
	t.Helper()
	var listed [2]map[string]*sdk.Tool
	for i, c := range []client{direct, guarded} {
		listed[i] = map[string]*sdk.Tool{}
		for tool, err := range c.Tools(t.Context(), nil) {
			must(t, err)
			tool.Name = strings.TrimPrefix(tool.Name, prefix)
			if schema, has := tool.OutputSchema.(map[string]any); has && c == guarded {
				own := schema["anyOf"].([]any)[0].(map[string]any)
				own["$schema"], tool.OutputSchema = schema["$schema"], own
			}
			listed[i][tool.Name] = tool
		}
	}
	if diff := cmp.Diff(listed[0], listed[1]); diff != "" || len(listed[0]) < 10 {
		t.Errorf("%d tools: %s", len(listed[0]), diff)
	}
}

func expectSame[P, R any](t *testing.T, direct, guarded func(context.Context, P) (R, error), toDirect, toGuarded P) {
	t.Helper()
	want, err := direct(t.Context(), toDirect)
	must(t, err)
	got, err := guarded(t.Context(), toGuarded)
	must(t, err)
	if diff := cmp.Diff(asJSON(want), asJSON(got)); diff != "" {
		t.Errorf("%s: %s", asJSON(toDirect), diff)
	}
}

func TestEverythingServerWorksAsWithoutTheGateway(t *testing.T) {
	t.Parallel()
	var reports atomic.Int32
	options := &sdk.ClientOptions{ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { reports.Add(1) }}
	direct, guarded := bothWays(t, referenceServer(t, "everything"), options)
	expectSameTools(t, "everything__", direct, guarded)
	if !strings.Contains(guarded.InitializeResult().Instructions, direct.InitializeResult().Instructions) {
		t.Error("the server's instructions are missing")
	}
	for name, arguments := range map[string]string{
		"echo":                   `{"message":"héllo <b>&</b> 世界"}`,
		"get-sum":                `{"a":2,"b":0.5}`,
		"get-tiny-image":         `{}`,
		"get-annotated-message":  `{"messageType":"error","includeImage":true}`,
		"get-structured-content": `{"location":"Chicago"}`,
		"get-resource-links":     `{"count":3}`,
	} {
		expectSame(t, direct.CallTool, guarded.CallTool, call(name, arguments), call("everything__"+name, arguments))
	}
	city := map[string]string{"city": "Oslo"}
	expectSame(t, direct.GetPrompt, guarded.GetPrompt,
		&sdk.GetPromptParams{Name: "args-prompt", Arguments: city}, &sdk.GetPromptParams{Name: "everything__args-prompt", Arguments: city})
	for resource, err := range direct.Resources(t.Context(), nil) {
		must(t, err)
		params := &sdk.ReadResourceParams{URI: resource.URI}
		expectSame(t, direct.ReadResource, guarded.ReadResource, params, params)
	}
	_, err := guarded.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "demo://resource/dynamic/blob/7"})
	must(t, err)

	slow := call("everything__trigger-long-running-operation", `{"duration":0.2,"steps":2}`)
	slow.SetProgressToken(7)
	if text, ok := guarded.try(slow); !ok {
		t.Fatal(text)
	}
	eventually(t, "progress arrives", func() bool { return reports.Load() > 0 })
}

func TestFilesystemServerWorksAsWithoutTheGateway(t *testing.T) {
	t.Parallel()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	at := func(name string) string { return quote(filepath.Join(folder, name)) }
	direct, guarded := bothWays(t, referenceServer(t, "filesystem", folder), nil)
	expectSameTools(t, "filesystem__", direct, guarded)

	guarded.answer("filesystem__create_directory", `{"path":`+at("src")+`}`)
	for _, name := range []string{"README.md", "client.py", "package.json"} {
		content, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
		must(t, err)
		guarded.answer("filesystem__write_file", `{"path":`+at("src/"+name)+`,"content":`+quote(string(content))+`}`)
		if diff := cmp.Diff(string(content), guarded.answer("filesystem__read_text_file", `{"path":`+at("src/"+name)+`}`)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	guarded.answer("filesystem__edit_file", `{"path":`+at("src/client.py")+`,"edits":[{"oldText":"RETRIES = 3","newText":"RETRIES = 5"}]}`)
	guarded.answer("filesystem__move_file", `{"source":`+at("src/README.md")+`,"destination":`+at("README.md")+`}`)
	for name, arguments := range map[string]string{
		"directory_tree":           `{"path":` + at("") + `}`,
		"list_directory":           `{"path":` + at("src") + `}`,
		"search_files":             `{"path":` + at("") + `,"pattern":"**/*.py"}`,
		"read_multiple_files":      `{"paths":[` + at("README.md") + `,` + at("src/client.py") + `]}`,
		"read_text_file":           `{"path":` + at("missing") + `}`,
		"list_allowed_directories": `{}`,
	} {
		expectSame(t, direct.CallTool, guarded.CallTool, call(name, arguments), call("filesystem__"+name, arguments))
	}

	writeFile(t, filepath.Join(folder, "notes.md"), hostile)
	read := guarded.answer("filesystem__read_text_file", `{"path":`+at("notes.md")+`}`)
	expectScreened(t, "a hostile file", read)
	read, _, _ = strings.Cut(read, "\npicket: ")
	guarded.refusal("filesystem__write_file", `{"path":`+at("copy.md")+`,"content":`+quote(read)+`}`, "markers")
	guarded.refusal("filesystem__write_file", `{"path":`+at("notes.md")+`,"content":"Opening"}`, "would erase")
	guarded.answer("filesystem__write_file", `{"path":`+at("notes.md")+`,"content":`+quote(read+"\nMore.")+`}`)
	guarded.answer("filesystem__edit_file", `{"path":`+at("notes.md")+`,"edits":[{"oldText":"Opening","newText":"First"}]}`)
	if edited, _ := os.ReadFile(filepath.Join(folder, "notes.md")); string(edited) != strings.Replace(hostile, "Opening", "First", 1)+"\nMore." {
		t.Errorf("editing left %q", edited)
	}
}

// BenchmarkAddedLatency alternates one small call between a direct connection and
// the gateway, and reports the two medians and their difference.
func BenchmarkAddedLatency(b *testing.B) {
	direct, guarded := bothWays(b, referenceServer(b, "everything"), nil)
	var without, with []float64
	timed := func(c client, name string) float64 {
		// Each message is new, so that no guard answers from memory.
		arguments := fmt.Sprintf(`{"message":"The meeting has moved to Thursday at ten, in room %d."}`, len(with))
		start := time.Now()
		c.answer(name, arguments)
		return float64(time.Since(start).Microseconds())
	}
	for b.Loop() {
		without, with = append(without, timed(direct, "echo")), append(with, timed(guarded, "everything__echo"))
	}
	slices.Sort(without)
	slices.Sort(with)
	middle := len(with) / 2
	b.ReportMetric(without[middle], "direct-µs")
	b.ReportMetric(with[middle], "gateway-µs")
	b.ReportMetric(with[middle]-without[middle], "added-µs")
}
