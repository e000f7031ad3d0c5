package setup

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlServers is a serverList in Codex's config, where each server is a table. It
// changes only the lines that must change. The first error stops all later edits.
type tomlServers struct {
	text, key string
	err       error
}

// statement is a table's heading, or a key with its value, and where it stands in the text.
type statement struct {
	// table is the path of the table that it starts, or that it is in. A heading has no key.
	table      []string
	key        string
	start, end int
}

func (f *tomlServers) result() (string, error) {
	f.servers()
	return f.text, f.err
}

func (f *tomlServers) servers() map[string]any {
	var all map[string]any
	if f.err == nil {
		f.err = toml.Unmarshal([]byte(f.text), &all)
	}
	servers, _ := all[f.key].(map[string]any)
	return servers
}

// statementsOf returns what makes up a server's table and the tables within it.
// The parser says where a statement ends: at the first line with which it is valid alone.
func (f *tomlServers) statementsOf(name string) (all []statement) {
	var s statement
	for line := range strings.Lines(f.text) {
		s.end += len(line)
		var parsed map[string]any
		if toml.Unmarshal([]byte(f.text[s.start:s.end]), &parsed) != nil {
			continue
		}
		if path := onlyPath(parsed); len(path) > 0 {
			if s.key = path[0]; strings.HasPrefix(strings.TrimSpace(f.text[s.start:s.end]), "[") {
				s.table, s.key = path, ""
			}
			if len(s.table) > 1 && s.table[0] == f.key && s.table[1] == name {
				all = append(all, s)
			}
		}
		s.start = s.end
	}
	if len(all) == 0 && f.err == nil {
		f.err = fmt.Errorf("the server %q is not written as a table, [%s.%s]", name, f.key, name)
	}
	return all
}

// onlyPath returns the keys that lead down a single statement.
func onlyPath(table map[string]any) []string {
	for key, value := range table {
		inner, _ := value.(map[string]any)
		return append([]string{key}, onlyPath(inner)...)
	}
	return nil
}

func (f *tomlServers) add(name string, words []string) {
	table := fmt.Sprintf("[%s.%s]\ncommand = %s\n%s\n", f.key, name, quoted(words[0]), argsLine(words[1:]))
	if f.text != "" {
		table = "\n" + table
	}
	f.text += strings.ReplaceAll(table, "\n", newlineOf(f.text))
}

func argsLine(args []string) string {
	return "args = [" + strings.TrimSuffix(leadingItems(args), ", ") + "]"
}

func (f *tomlServers) drop(name string) {
	for _, s := range slices.Backward(f.statementsOf(name)) {
		before, after, newline := f.text[:s.start], f.text[s.end:], newlineOf(f.text)
		if s.key == "" && (after == "" || strings.HasSuffix(before, newline+newline)) {
			before = strings.TrimSuffix(before, newline) // the line break that add put before it
		}
		f.text = before + after
	}
}

const tomlString = `(?:"(?:[^"\\]|\\.)*"|'[^']*')`

func (f *tomlServers) relaunch(name, command string, dropped int, added []string) {
	all := f.statementsOf(name)
	find := func(key string) int {
		return slices.IndexFunc(all, func(s statement) bool { return len(s.table) == 2 && s.key == key })
	}
	if f.err != nil || find("command") < 0 {
		return
	}
	f.replace(all[find("command")], `=\s*(`+tomlString+`)`, quoted(command))
	all = f.statementsOf(name)
	args, _ := f.servers()[name].(map[string]any)["args"].([]any)
	switch at := find("args"); {
	case at < 0 && len(added) > 0:
		start := all[find("command")].start
		f.text = f.text[:start] + argsLine(added) + newlineOf(f.text) + f.text[start:]
	case at < 0:
	case dropped == len(args) && len(added) == 0:
		f.text = f.text[:all[at].start] + f.text[all[at].end:]
	default:
		f.replace(all[at], fmt.Sprintf(`=\s*\[((?:\s*%s\s*,? ?){%d})`, tomlString, dropped), leadingItems(added))
	}
}

// replace puts text in place of what the pattern's group matches in a statement.
func (f *tomlServers) replace(s statement, pattern, text string) {
	match := regexp.MustCompile(`^[^=]*` + pattern).FindStringSubmatchIndex(f.text[s.start:s.end])
	if match == nil {
		f.err = errors.New("a server's command and args must be plain strings")
		return
	}
	f.text = f.text[:s.start+match[2]] + text + f.text[s.start+match[3]:]
}
