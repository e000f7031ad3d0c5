package warden_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"picket/warden"
)

func newRepository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write := func(names ...string) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte("dist/\ntarget/\ndata/\nsite/\n.env\n*.db\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	git := func(args ...string) {
		if output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, output)
		}
	}
	write(".gitignore", "Makefile", "src/app.py", "build/release.sh", "target/kept.txt", "web/page.js", "web/patch.rej")
	git("init")
	git("add", "--force", ".")
	write("dist/app.js", "dist/.env", "data/users.csv", "app.db", "out/essay.md", "node_modules/a/index.js", "src/__pycache__/app.pyc", "app.py.orig", "notes.txt")
	git("init", "site")
	if err := os.Symlink("../src", filepath.Join(dir, "dist/link")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOnlyWhatCanBeMadeAgainIsDeletedUnasked(t *testing.T) {
	w, dir := newWarden(t, ""), newRepository(t)
	for want, lines := range map[string][]string{
		"allow": {
			"rm -rf node_modules && npm ci", "rm -rf dist/ coverage .pytest_cache", "rm -f *.rej dist/*.js", "npx rimraf dist",
			"cd web && rm -rf node_modules", "rm /tmp/picket-test-output.txt", "git checkout main",
			"find . -name __pycache__ -type d -prune -exec rm -rf {} +", `find . -type f \( -name '*.pyc' -o -name '*.pyo' \) -delete`,
			`d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cp Makefile "$d"`,
		},
		"files.delete": {
			// Tracked, not ignored, not build output, or a repository of its own.
			"rm -rf build", "rm -rf target", "rm -rf out", "rm -rf data", "rm app.db", "rm notes.txt", "rm -rf site", "rm dist/.env", "rm -rf dist src",
			"rm -rf *", "rm *.orig", "rm *.p*", "find . -name '*.rej' -delete", "rm -rf /tmp/work", "rm /tmp/*", "rm -rf /srv/app/node_modules",
			// The path may lead elsewhere.
			"rm -rf dist/link/", "rm -rf dist/*/", "rm -rf dist/link/../build", "mv src dist; rm -rf dist", "rm -rf $X/dist", `cd "$X"; rm -rf dist`,
			"cd web; rm -rf build", "while :; do rm -rf node_modules; cd ..; done", "docker exec app rm -rf dist", "env -C /srv rm -rf dist",
			// find may act on more than the name.
			"find . -name '*.py' -o -name '*.pyc' -delete", "find . -name '*.pyc' -o -delete", "find . -delete -name '*.pyc'",
			"find . ! -name '*.pyc' -delete", "find -L . -name '*.pyc' -delete", "find . -name '*.pyc' -exec rm -r {}/.. ;",
			// The variable may hold something else.
			`d=src; false && d=$(mktemp -d); rm -rf "$d"`, `d=${X:-$(mktemp -d)}; rm -rf "$d"`, `d=$(mktemp -d); rm -rf "$d/a"`,
			`d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; d=src`, `false && PATH=$(mktemp -d); rm -rf "$PATH"`,
		},
		"git.discard": {"git checkout Makefile", "git -C web checkout page.js"},
	} {
		for _, line := range lines {
			action := command(line)
			action.Dir = dir
			expect(t.Context(), t, w, action, want)
		}
	}
	expect(t.Context(), t, w, command("rm -rf node_modules"), "files.delete")
}

func TestASearchAsksIfItWouldShowASecret(t *testing.T) {
	w, dir := newWarden(t, ""), newRepository(t)
	for _, name := range []string{"src/.env", "web/secrets.yml"} { // Git ignores only the first.
		if err := os.WriteFile(filepath.Join(dir, name), []byte("DB_PASSWORD=x7Qm2vLp\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	grep := func(input map[string]any) warden.Action { return warden.Action{Tool: "Grep", Input: input} }
	for want, actions := range map[string][]warden.Action{
		"secret.read": {
			command("grep -r . ."), command(`grep -rni 'user\|password' src`), command("grep -rv zzz src"), command("rg PASSWORD"),
			command("rg -uu PASSWORD src"), grep(map[string]any{"pattern": "=", "glob": "*", "output_mode": "content"}),
		},
		"allow": {
			command("grep -rn TODO ."), command("grep -rl PASSWORD ."), command("grep -r --include=*.py PASSWORD ."),
			command("grep -r --exclude=.env PASSWORD src"), command("rg --hidden PASSWORD src"), command("rg -g '!*.yml' PASSWORD"),
			grep(map[string]any{"pattern": "PASSWORD"}), grep(map[string]any{"pattern": "PASSWORD", "path": "src", "output_mode": "content"}),
		},
	} {
		for _, action := range actions {
			action.Dir = dir
			expect(t.Context(), t, w, action, want)
		}
	}
}
