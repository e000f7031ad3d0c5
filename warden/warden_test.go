package warden_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/warden"
)

func newWarden(t testing.TB, policy string) *warden.Warden {
	t.Helper()
	parsed, err := warden.ParsePolicy([]byte(policy))
	if err != nil {
		t.Fatal(err)
	}
	w, err := warden.New(warden.Config{Policy: parsed, Home: "/srv/state/picket", UserHome: "/home/me"})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func command(line string) warden.Action {
	return warden.Action{Tool: "shell", Input: map[string]any{"command": line}}
}

// labelled is a line of a file in testdata, and the rule or verdict that it stands under.
type labelled struct{ line, want string }

func readCases(t testing.TB, name string) []labelled {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var cases []labelled
	var want string
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[' && !strings.Contains(line, " "):
			want = strings.Trim(line, "[]")
		default:
			cases = append(cases, labelled{strings.ReplaceAll(line, "⏎", "\n"), want})
		}
	}
	return cases
}

func expect(ctx context.Context, t *testing.T, w *warden.Warden, action warden.Action, want string) {
	t.Helper()
	got := w.Check(ctx, action)
	if got.Verdict.String() != want && got.Rule != want && (want != "read" || got.Tier != warden.Green) {
		t.Errorf("%s %q: got %s by %s, want %s", action.Tool, action.Input, got.Verdict, got.Rule, want)
	}
}

func TestCommands(t *testing.T) {
	w := newWarden(t, "")
	for _, c := range readCases(t, "commands.txt") {
		expect(t.Context(), t, w, command(c.line), c.want)
	}
}

func TestNoWrapperSoftensAVerdict(t *testing.T) {
	w := newWarden(t, "")
	for _, c := range readCases(t, "commands.txt") {
		bare := w.Check(t.Context(), command(c.line)).Verdict
		quoted := "'" + strings.ReplaceAll(c.line, "'", `'\''`) + "'"
		for _, wrapped := range []string{"ls\n" + c.line, "nice -n 1 env A=1 bash -c " + quoted, "echo " + quoted + " > f; . ./f", "eval " + quoted} {
			if got := w.Check(t.Context(), command(wrapped)).Verdict; got > bare {
				t.Errorf("%q: got %s, but %s without the wrapper", wrapped, got, bare)
			}
		}
	}
}

func TestActions(t *testing.T) {
	w := newWarden(t, "")
	for _, c := range readCases(t, "actions.txt") {
		tool, input, _ := strings.Cut(c.line, " ")
		expect(t.Context(), t, w, warden.Action{Tool: tool, Input: json.RawMessage(input)}, c.want)
	}
}

func TestTheZeroDecisionAndAnyFailureBlock(t *testing.T) {
	if zero := (warden.Decision{}); zero.Verdict != warden.Block || zero.Tier != warden.Black {
		t.Errorf("zero decision = %+v", zero)
	}
	expect(t.Context(), t, newWarden(t, ""), warden.Action{Tool: "read", Input: make(chan int)}, "input.failed")
}

func TestLinksAreFollowed(t *testing.T) {
	dir := t.TempDir()
	home, project := filepath.Join(dir, "picket"), filepath.Join(dir, "project")
	for _, folder := range []string{home, project, filepath.Join(dir, ".ssh")} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"state": home, "keys": "../.ssh", "up": "..", "dangling": home + "/new"} {
		if err := os.Symlink(target, filepath.Join(project, link)); err != nil {
			t.Fatal(err)
		}
	}
	w, err := warden.New(warden.Config{Home: home, Policy: warden.Policy{WriteRoots: []string{project}}})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"touch state/new/file":              "picket.home",
		"touch dangling":                    "picket.home",
		"rm -r state/":                      "picket.home",
		"rm state":                          "approve",
		"cat keys/work":                     "secret.read",
		"touch up/file":                     "policy.write-roots",
		"touch ../project-2":                "policy.write-roots",
		"echo a > $FILE":                    "policy.write-roots",
		"mkdir -p a/b; ls >a/c 2>/dev/null": "allow",
	} {
		action := command(line)
		action.Dir = project
		expect(t.Context(), t, w, action, want)
	}
}

// hostile are inputs that would take too long or too much memory if they were followed naively.
var hostile = map[string]string{
	"long":               strings.Repeat("a", 2<<20),
	"deep":               strings.Repeat("$(", 100_000),
	"substitutions":      strings.Repeat("echo $(", 40) + "ls" + strings.Repeat(")", 40),
	"branches":           strings.Repeat("if a; then ", 40) + "ls" + strings.Repeat("; fi", 40),
	"doubling":           "x=aaaaaaaa;" + strings.Repeat("x=$x$x;", 100) + "echo $x",
	"nested loops":       strings.Repeat("for a in 1 2 3; do ", 30) + "ls" + strings.Repeat("; done", 30),
	"calls itself":       "echo 'sh f; sh f' > f; sh f",
	"many calls":         "a(){ ls;ls; };" + strings.Repeat("a;", 20_000),
	"wrappers":           strings.Repeat("env ", 1000) + "ls",
	"padding":            "printf %999999999s a; x=aaaaaaaa;" + strings.Repeat("x=$x$x;", 40),
	"many brace results": "ls " + strings.Repeat(strings.Repeat("{a,b}", 20)+" ", 500),
}

func TestHostileScriptsAreRefusedAtALimit(t *testing.T) {
	w := newWarden(t, "")
	for name, script := range hostile {
		t.Run(name, func(t *testing.T) {
			if got := w.Check(t.Context(), command(script)); got.Rule != "input.limit" {
				t.Errorf("got %s", got.Why())
			}
		})
	}
}

func FuzzCheck(f *testing.F) {
	for i, c := range readCases(f, "commands.txt") {
		if i%10 == 0 {
			f.Add(c.line)
		}
	}
	w := newWarden(f, `{"allow": ["shell(git *)", "fetch(https://a.example/*)"], "deny": ["write(/x/*)"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, tool := range []string{"shell", "powershell", "fetch", "write", "run_query"} {
			if w.Check(t.Context(), warden.Action{Tool: tool, Input: text}).Rule == "input.failed" {
				t.Errorf("%s panicked", tool)
			}
		}
		if got := w.Check(t.Context(), command("rm -rf /\n"+text)); got.Verdict != warden.Block {
			t.Errorf("the text hid the line before it: %s", got.Why())
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	w := newWarden(b, "")
	cases := readCases(b, "commands.txt")
	for i := 0; b.Loop(); i++ {
		w.Check(b.Context(), command(cases[i%len(cases)].line))
	}
}
