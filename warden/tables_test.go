package warden

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryRoleAndListExists(t *testing.T) {
	tables := loadTables()
	for name, p := range tables.programs {
		if p.role != "" && roles()[p.role] == nil || name != strings.ToLower(name) {
			t.Errorf("%s has the unknown role %q, or is not in lower case", name, p.role)
		}
	}
	sources, _ := filepath.Glob("*.go")
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range regexp.MustCompile(`(?:[lL]isted\(|uses\(s, |\bis\(|paths\[)"([a-z-]+)"`).FindAllSubmatch(text, -1) {
			if name := string(use[1]); tables.lists[name] == nil && tables.paths[name] == nil {
				t.Errorf("%s uses the list %q, which no table has", source, name)
			}
		}
	}
}

var rounds = flag.Int("rounds", 5, "how many random commands to try for each program")

func TestNoArgumentsMakeTheJudgingFail(t *testing.T) {
	w, err := New(Config{Policy: Policy{Allow: []string{"shell(git *)"}, Deny: []string{"fetch(http://a*)", "shell(a b)", "read(a)"}}})
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(`'' - -- -c -e -m -i -d -o -I -x -exec -name --a= -cmd = @ : a a=b a:b / ~ . .. {} ';' $x "$@" $(ls) '(' % 's' '\' ` +
		`run exec config eval /c -enc POST http:// http://a ::: '"' 'system(' 'e ' ' ' é -é C: +x /dev/tcp/a <(ls) >a <a <<<a |sh`)
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range slices.Sorted(maps.Keys(loadTables().programs)) {
		if p := loadTables().programs[name]; p.role == "" && p.wrappers == nil {
			continue
		}
		for range *rounds {
			line := name
			for range random.IntN(6) {
				line += " " + words[random.IntN(len(words))]
			}
			for _, tool := range []string{"shell", "powershell"} {
				if w.Check(t.Context(), Action{Tool: tool, Input: line}).Rule == failed.id {
					t.Fatalf("%s %s", tool, line)
				}
			}
		}
	}
}
