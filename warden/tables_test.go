package warden

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryRoleAndListExists(t *testing.T) {
	tables := loadTables()
	for name, p := range tables.programs {
		if p.role != "" && roleNamed(p.role) == nil || name != strings.ToLower(name) {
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
