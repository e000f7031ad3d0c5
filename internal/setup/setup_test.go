package setup_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"picket/internal/setup"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine is a user's home folder, and a Picket to register in it.
type machine struct {
	*testing.T
	setup.Picket
}

func newMachine(t *testing.T, files map[string]string) machine {
	home := t.TempDir()
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
	folders := setup.Folders{Home: home, Config: filepath.Join(home, ".config")}
	return machine{t, setup.Picket{Program: "/opt/my tools/picket", Folders: folders, Inherited: []string{"HOME"}}}
}

func (m machine) files() map[string]string {
	files := map[string]string{}
	must(m.T, filepath.WalkDir(m.Folders.Home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(path)
			files[filepath.ToSlash(path[len(m.Folders.Home)+1:])] = string(text)
		}
		return err
	}))
	return files
}

// apply makes the changes for every client, and returns them as they were shown.
func (m machine) apply(plan func(setup.Client) ([]setup.Change, error)) (shown string) {
	m.Helper()
	for _, client := range setup.Clients(m.Folders) {
		changes, err := plan(client)
		must(m.T, err)
		for _, change := range changes {
			must(m.T, change.Apply())
			shown += change.Diff
		}
	}
	return shown
}

func (m machine) register(c setup.Client) ([]setup.Change, error) { return m.Register(c, true) }

func (m machine) expect(want map[string]string) {
	m.Helper()
	got := m.files()
	for name, text := range got {
		if text != want[name] {
			m.Errorf("%s is:\n%s\nwant:\n%s", name, text, want[name])
		}
	}
	if len(got) != len(want) {
		m.Errorf("%d files, want %d", len(got), len(want))
	}
}

func readArchive(t *testing.T, name string, saved func(string) string) map[string]string {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	must(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = saved(string(file.Data))
	}
	return files
}

func asItIs(text string) string { return text }

func TestSettingsAfterRegistering(t *testing.T) {
	m := newMachine(t, readArchive(t, "before.txtar", asItIs))
	if shown := m.apply(m.register); strings.Contains(shown, "hunter2") {
		t.Errorf("another server's secret was shown:\n%s", shown)
	}
	m.expect(readArchive(t, "after.txtar", asItIs))
}

func TestRegisteringRepeatsAndUndoesToTheByte(t *testing.T) {
	for name, before := range map[string]map[string]string{
		"fresh":           {},
		"in use":          readArchive(t, "before.txtar", asItIs),
		"from Notepad":    readArchive(t, "before.txtar", func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }),
		"no last newline": readArchive(t, "before.txtar", strings.TrimSpace),
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, before)
			if m.apply(m.register) == "" {
				t.Fatal("nothing changed")
			}
			if again := m.apply(m.register); again != "" {
				t.Errorf("a second run changed:\n%s", again)
			}
			m.Program = "/usr/bin/picket"
			m.apply(m.register)
			for name, text := range m.files() {
				if strings.Contains(text, "my tools") {
					t.Errorf("%s names the old program:\n%s", name, text)
				}
			}
			m.apply(setup.Unregister)
			m.expect(before)
		})
	}
}

func TestAFileThatCannotBeEditedIsNamedAndLeftAlone(t *testing.T) {
	for name, text := range map[string]string{
		".claude.json": `{"mcpServers": []}`, ".claude/settings.json": `{"hooks": {"PreToolUse": {}}}`, ".cursor/mcp.json": `{"a":`,
		".cursor/hooks.json": "\xff\xfe{\x00}\x00", ".gemini/settings.json": `[]`, ".codex/config.toml": `mcp_servers = {a = {url = "u"}}`,
	} {
		m := newMachine(t, map[string]string{name: text})
		var all error
		for _, client := range setup.Clients(m.Folders) {
			_, err := m.register(client)
			all = errors.Join(all, err)
		}
		if all == nil || !strings.Contains(all.Error(), filepath.FromSlash(name)) {
			t.Errorf("%s: error %v", name, all)
		}
		m.expect(map[string]string{name: text})
	}
}

func TestWhatAPersonWroteStays(t *testing.T) {
	const hook, server = `"command": "lint && picket warden hook"`, `{"mcpServers": {
		"web": {"command": "/opt/my tools/picket", "args": ["mcp"]}, "line": {"command": "npx -y notes"}, "笔记": {"command": "notes"}}}`
	before := map[string]string{".claude.json": server, ".claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [{` + hook + `}]}]}}`}
	before[".codex/config.toml"] = "[mcp_servers.mail]\ncommand = \"mail\"\nenv_vars = [\"NEVER_SET\"]\n"
	m := newMachine(t, before)
	m.apply(m.register)
	if got := m.files()[".codex/config.toml"]; strings.Contains(got, "gateway") {
		t.Errorf("the server would not start: %s", got)
	}
	if got := m.files(); got[".claude.json"] != server || !strings.Contains(got[".claude/settings.json"], hook) || strings.Contains(got[".claude/settings.json"], "exit 2") {
		t.Errorf("got %s", got)
	}
	m.apply(setup.Unregister)
	if got := m.files()[".claude/settings.json"]; !strings.Contains(got, hook) || strings.Contains(got, "my tools") {
		t.Errorf("after undoing: %s", got)
	}
}

func TestUndoingTakesNothingElse(t *testing.T) {
	const own, hooks = `"picket": {"command": "picket", "args": ["mcp"]},`, `{"version": 1}`
	servers := "{\"mcpServers\": { // mine\n" + own + "\"notes\": {}\n}}"
	m := newMachine(t, map[string]string{".cursor/mcp.json": servers, ".cursor/hooks.json": hooks})
	m.apply(setup.Unregister)
	m.expect(map[string]string{".cursor/mcp.json": strings.Replace(servers, own, "", 1), ".cursor/hooks.json": hooks})
}

func TestHooksAndServersShareAHomeFolder(t *testing.T) {
	for _, home := range []string{"/srv/picket", "/srv/my state", "/srv/it's"} {
		m := newMachine(t, nil)
		m.Home = home
		m.apply(m.register)
		m.apply(m.register)
		m.Home = ""
		for _, client := range setup.Clients(m.Folders) {
			if _, err := m.register(client); err == nil || !strings.Contains(err.Error(), home) {
				t.Errorf("%s: error %v", client.Name, err)
			}
		}
		m.apply(setup.Unregister)
		m.expect(nil)
	}
}

func TestALinkAModeAndALateWriteSurvive(t *testing.T) {
	m := newMachine(t, map[string]string{"dotfiles/claude": "{}"})
	target, link := filepath.Join(m.Folders.Home, "dotfiles/claude"), filepath.Join(m.Folders.Home, ".claude.json")
	must(t, errors.Join(os.Symlink(target, link), os.Chmod(target, 0o640)))
	changes, err := m.register(setup.Clients(m.Folders)[0])
	must(t, errors.Join(err, os.WriteFile(target, []byte(`{"late": 1}`), 0)))
	must(t, changes[0].Apply())
	info, err := os.Stat(target)
	if text := m.files()["dotfiles/claude"]; err != nil || info.Mode() != 0o640 || !strings.Contains(text, "late") || !strings.Contains(text, "picket") {
		t.Errorf("%v, %v: %s", info, err, text)
	}
}

func TestTheHookDeniesWhenPicketIsMissing(t *testing.T) {
	m := newMachine(t, nil)
	m.Program = filepath.Join(m.Folders.Home, "it's $gone/picket")
	m.apply(m.register)
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	must(t, json.Unmarshal([]byte(m.files()[".claude/settings.json"]), &settings))
	manual, err := os.ReadFile("../../docs/warden.md")
	must(t, err)
	_, documented, _ := strings.Cut(string(manual), `"command": "`)
	documented, _, _ = strings.Cut(documented, `"`)
	for _, line := range []string{settings.Hooks["PreToolUse"][0].Hooks[0].Command, documented} {
		hook := exec.Command("sh", "-c", line)
		hook.Env = []string{"PATH=" + m.Folders.Home}
		if _ = hook.Run(); hook.ProcessState.ExitCode() != 2 {
			t.Errorf("%s: %v", line, hook.ProcessState)
		}
	}
}
