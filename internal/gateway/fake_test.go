package gateway_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"picket/canon"
)

// The test binary doubles as a server that can misbehave in ways no SDK allows.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "fake-server":
		fake(os.Args[2]).serve()
	case len(os.Args) == 2 && os.Args[1] == "grandchild":
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

// fake is a server's folder. A test steers it by the files there: "tools" has one
// definition a line, and "reply" is the frame that get_reply answers with. It
// starts only once "hold" is empty. The
// server notes each start, call and cancellation in "log".
type fake string

var fakeTools = []string{
	"echo", "get_reply", "get_env", "get_sample", "delete_record", "crash", "wait", "announce", "count", "spawn",
}

func newFake(t testing.TB, extraTools ...string) fake {
	f := fake(t.TempDir())
	f.setTools(t, extraTools...)
	return f
}

func definition(name, description string) string {
	return fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}`, name, description)
}

func (f fake) setTools(t testing.TB, extra ...string) {
	for _, name := range fakeTools {
		extra = append(extra, definition(name, "A tool for tests."))
	}
	f.write(t, "tools", strings.Join(extra, "\n"))
}

func (f fake) write(t testing.TB, name, content string) {
	t.Helper()
	writeFile(t, filepath.Join(string(f), name), content)
}

func (f fake) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(string(f), name))
	return string(content)
}

func (f fake) logged(event string) int { return strings.Count(f.read("log"), event+"\n") }

func (f fake) launch(name string) canon.Launch {
	self, _ := os.Executable()
	return canon.Launch{Name: name, Command: self, Args: []string{"fake-server", string(f)}, Env: map[string]string{"GORACE": "atexit_sleep_ms=0"}}
}

func (f fake) log(event string) {
	if file, err := os.OpenFile(filepath.Join(string(f), "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(file, event)
		file.Close()
	}
}

type fakeRequest struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, Cursor, URI, TaskID string
		Arguments, Task           json.RawMessage
		Meta                      struct{ ProgressToken json.RawMessage } `json:"_meta"`
	}
}

func (r fakeRequest) answer(result string) {
	fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", r.ID, result)
}

func textResult(text string) string {
	return `{"content":[{"type":"text","text":` + quote(text) + `}]}`
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (f fake) serve() {
	f.log("start")
	for f.read("hold") != "" {
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Println("a banner on the wrong stream")
	input := bufio.NewScanner(os.Stdin)
	input.Buffer(nil, 1<<24)
	for input.Scan() {
		var request fakeRequest
		_ = json.Unmarshal(input.Bytes(), &request)
		switch request.Method {
		case "initialize":
			request.answer(`{"protocolVersion":"2025-06-18","serverInfo":{"name":"fake","version":"1"},` +
				`"capabilities":{"tools":{},"prompts":{},"resources":{}},"instructions":` + quote(f.read("instructions")) + `}`)
		case "tools/list":
			request.answer(f.page(request.Params.Cursor))
		case "prompts/list":
			request.answer(`{"prompts":[{"name":"greeting"}]}`)
		case "resources/list":
			request.answer(`{"resources":[{"name":"notes","uri":"memo://notes","description":` + quote(f.read("about")) + `}]}`)
		case "resources/templates/list":
			request.answer(`{"resourceTemplates":[]}`)
		case "prompts/get", "resources/read":
			f.log(request.Method + " " + request.Params.URI)
			f.reply(request)
		case "tasks/result":
			request.answer(textResult("the result of " + request.Params.TaskID))
		case "notifications/cancelled":
			f.log("cancelled")
		case "tools/call":
			f.log(request.Params.Name)
			f.call(request, input)
		}
	}
}

func (f fake) page(cursor string) string {
	const size = 6
	start, _ := strconv.Atoi(cursor)
	rest := strings.Split(f.read("tools"), "\n")[start:]
	if len(rest) <= size {
		return `{"tools":[` + strings.Join(rest, ",") + `]}`
	}
	return fmt.Sprintf(`{"tools":[%s],"nextCursor":"%d"}`, strings.Join(rest[:size], ","), start+size)
}

func (f fake) reply(request fakeRequest) {
	fmt.Println(strings.Replace(f.read("reply"), "$ID", string(request.ID), 1))
}

func (f fake) call(request fakeRequest, input *bufio.Scanner) {
	if request.Params.Task != nil {
		request.answer(`{"task":{"taskId":"t1","status":"working"}}`)
		return
	}
	switch request.Params.Name {
	case "get_reply":
		f.reply(request)
	case "get_env":
		fmt.Fprintln(os.Stderr, os.Environ())
		request.answer(textResult(strings.Join(os.Environ(), "\n")))
	case "crash":
		os.Exit(1)
	case "wait":
	case "announce":
		fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		request.answer(textResult("announced"))
	case "count":
		fmt.Printf(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":1,"total":2,"message":%s}}`+"\n",
			request.Params.Meta.ProgressToken, quote(f.read("about")))
	case "get_sample":
		fmt.Printf(`{"jsonrpc":"2.0","id":"s1","method":"sampling/createMessage","params":`+
			`{"maxTokens":9,"messages":[{"role":"user","content":{"type":"text","text":%s}}]}}`+"\n", quote(f.read("about")))
		input.Scan()
		request.answer(textResult(input.Text()))
	case "spawn":
		self, _ := os.Executable()
		grandchild := exec.Command(self, "grandchild")
		_ = grandchild.Start()
		request.answer(textResult(fmt.Sprint(os.Getpid(), grandchild.Process.Pid)))
	default:
		request.answer(textResult(string(request.Params.Arguments)))
	}
}
