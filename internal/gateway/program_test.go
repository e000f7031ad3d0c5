package gateway_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/canon"
	"picket/internal/testbin"
)

// The tests in this file run the installed program.

func writeConfig(t testing.TB, servers ...canon.Launch) string {
	t.Helper()
	byName := map[string]canon.Launch{}
	for _, launch := range servers {
		byName[launch.Name] = launch
	}
	path := filepath.Join(t.TempDir(), "mcp.json")
	writeFile(t, path, asJSON(map[string]any{"mcpServers": byName}))
	return path
}

func startProgram(t testing.TB, command *exec.Cmd, revision string, options *sdk.ClientOptions) client {
	t.Helper()
	return connect(t, &sdk.CommandTransport{Command: command}, revision, options)
}

func picket(t testing.TB, home string, args ...string) string {
	t.Helper()
	output, err := testbin.Command(t, home, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("picket %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestPersonApprovesAndPinsAtTheCommandLine(t *testing.T) {
	t.Parallel()
	f, home := newFake(t, definition("notes", poison)), t.TempDir()
	c := startProgram(t, testbin.Command(t, home, "gateway", "--config", writeConfig(t, f.launch("fake"))), stateless, nil)

	id := approvalID(t, c.refusal("fake__delete_record", `{"id":"r-41"}`, "approval"))
	if shown := picket(t, home, "warden", "approve", id); !strings.Contains(shown, `"id": "r-41"`) {
		t.Errorf("the person was shown %q", shown)
	}
	c.answer("fake__delete_record", `{"id":"r-41"}`)
	c.refusal("fake__delete_record", `{"id":"r-41"}`, "approval")

	c.refusal("fake__notes", `{}`, "picket canon diff --held")
	diff, _ := testbin.Command(t, home, "canon", "diff", "--held").Output()
	_, receipt, _ := bytes.Cut(diff, []byte("--accept "))
	picket(t, home, "canon", "pin", "--held", "--accept", strings.TrimSpace(string(receipt)))
	c.answer("fake__notes", `{}`)

	if trail := picket(t, home, "audit", "tail"); !strings.Contains(trail, "approved") || strings.Contains(trail, "r-41") {
		t.Errorf("the audit trail is %s", trail)
	}
}

func TestServerGetsOnlyTheEnvironmentThatItsConfigNames(t *testing.T) {
	t.Parallel()
	launch, home := newFake(t).launch("fake"), t.TempDir()
	launch.Env["REGION"], launch.Env["LEVEL"] = "${CHOSEN}-1", "${UNSET:-low}"
	command := testbin.Command(t, home, "gateway", "--config", writeConfig(t, launch))
	command.Env = append(command.Env, "CHOSEN=north", "UNNAMED=private")
	got := strings.Split(startProgram(t, command, stateless, nil).answer("fake__get_env", `{}`), "\n")
	slices.Sort(got)
	if want := []string{"GORACE=atexit_sleep_ms=0", "LEVEL=low", "PATH=" + os.Getenv("PATH"), "REGION=north-1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSecretFromTheVaultReachesOnlyItsServer(t *testing.T) {
	t.Parallel()
	const secret = "plain words that no finder knows"
	f, home := newFake(t), t.TempDir()
	add := testbin.Command(t, home, "keeper", "add", "db", "--upstream", "https://db.example", "--allow-env", "--key-in", "file")
	add.Stdin = strings.NewReader(secret)
	must(t, add.Run())
	launch := f.launch("fake")
	launch.Env["DB"] = "${keeper:db}"
	command := testbin.Command(t, home, "gateway", "--config", writeConfig(t, launch))
	var stderr strings.Builder
	command.Stderr = &stderr
	c := startProgram(t, command, stateless, nil)

	const marker = "DB=[picket: redacted db]"
	got := c.answer("fake__get_env", `{}`)
	c.refusal("fake__echo", `{"text":`+quote(got)+`}`, "markers")
	must(t, c.Close())
	pins, err := os.ReadFile(filepath.Join(home, "pins.json"))
	must(t, err)
	if !strings.Contains(got, marker) || !strings.Contains(stderr.String(), marker) || strings.Contains(got+stderr.String()+string(pins), secret) {
		t.Errorf("got %q, and on stderr %q", got, stderr.String())
	}
}

func TestServerCannotBeUsedToChangeTheGateway(t *testing.T) {
	t.Parallel()
	f, home := newFake(t, definition("write_file", "Writes a file.")), t.TempDir()
	config, lock := writeConfig(t, f.launch("fake")), filepath.Join(t.TempDir(), "picket.lock")
	c := startProgram(t, testbin.Command(t, home, "gateway", "--config", config, "--lock", lock), stateless, nil)
	for _, path := range []string{config, lock, filepath.Join(home, "approvals.json")} {
		c.refusal("fake__write_file", `{"path":`+quote(path)+`,"content":"{}"}`, "warden blocks")
	}
}

// isRunning takes a zombie for ended, since nothing may be left to reap it.
func isRunning(pid string) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	state = bytes.TrimSpace(state)
	return len(state) > 0 && state[0] != 'Z'
}

func TestStopEndsEveryProcessTree(t *testing.T) {
	t.Parallel()
	f, home := newFake(t), t.TempDir()
	c := startProgram(t, testbin.Command(t, home, "gateway", "--config", writeConfig(t, f.launch("fake"))), withHandshake, nil)
	tree := strings.Fields(c.answer("fake__spawn", `{}`))
	if !isRunning(tree[1]) {
		t.Fatal("there is no grandchild to end")
	}
	inFlight := make(chan string)
	go func() {
		refusal, _ := c.try(call("fake__wait", `{}`))
		inFlight <- refusal
	}()
	eventually(t, "the call is in flight", func() bool { return f.logged("wait") == 1 })

	picket(t, home, "stop")
	eventually(t, "the tree has ended", func() bool { return !slices.ContainsFunc(tree, isRunning) })
	if refusal := <-inFlight; !strings.Contains(refusal, "kill switch") && !strings.Contains(refusal, "exited") {
		t.Errorf("the call in flight got %q", refusal)
	}
	c.refusal("fake__echo", `{}`, "kill switch")

	picket(t, home, "resume")
	eventually(t, "it serves again", func() bool {
		_, ok := c.try(call("fake__echo", `{}`))
		return ok
	})
	tree = strings.Fields(c.answer("fake__spawn", `{}`))
	must(t, c.Close())
	eventually(t, "the tree has ended with its client", func() bool { return !slices.ContainsFunc(tree, isRunning) })
}

type bearer string

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(b))
	request.Close = true
	return http.DefaultTransport.RoundTrip(request)
}

func TestApprovalBelongsToItsCallerOverHTTP(t *testing.T) {
	t.Parallel()
	f, home := newFake(t), t.TempDir()
	command := testbin.Command(t, home, "gateway", "--http", "0", "--config", writeConfig(t, f.launch("fake")))
	command.Env = append(command.Env, "PICKET_MCP_TOKEN=first:token-of-the-first,second:token-of-the-second")
	log, err := command.StderrPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() {
		must(t, command.Process.Signal(os.Interrupt))
		must(t, command.Wait())
	})
	var record struct{ URL string }
	for lines := bufio.NewScanner(log); record.URL == "" && lines.Scan(); {
		_ = json.Unmarshal(lines.Bytes(), &record)
	}
	as := func(name string) *sdk.StreamableClientTransport {
		return &sdk.StreamableClientTransport{Endpoint: record.URL, HTTPClient: &http.Client{Transport: bearer(fmt.Sprint("token-of-the-", name))}}
	}
	if _, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), as("stranger"), nil); err == nil {
		t.Error("a stranger was served")
	}

	first, second := connect(t, as("first"), stateless, nil), connect(t, as("second"), stateless, nil)
	picket(t, home, "warden", "approve", approvalID(t, first.refusal("fake__delete_record", `{}`, "approval")))
	second.refusal("fake__delete_record", `{}`, "approval")
	first.answer("fake__delete_record", `{}`)
}
