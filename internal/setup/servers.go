package setup

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ownServer is the name under which a client lists Picket.
const ownServer = "picket"

// serverList is a client's MCP servers, in a file that is being edited.
type serverList interface {
	// servers returns each server's decoded entry, by name.
	servers() map[string]any
	add(name string, words []string)
	drop(name string)
	// relaunch sets a server's command, and replaces the first of its arguments with others.
	relaunch(name, command string, dropped int, added []string)
	result() (text string, err error)
}

func (c Client) parseServers(text string) serverList {
	if filepath.Ext(c.serversFile) == ".toml" {
		return &tomlServers{text: text, key: c.serversKey}
	}
	return jsonServers{parseJSON(text), c.serversKey, c.namesTransport}
}

// leadingItems returns strings as they stand at the start of a list, in JSON or TOML.
func leadingItems(items []string) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(quoted(item) + ", ")
	}
	return text.String()
}

// server is one entry of a serverList.
type server struct {
	name   string
	fields map[string]any
	// words are its command and arguments, if it is a local program.
	words []string
}

func serversIn(list serverList) (all []server) {
	entries := list.servers()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		s := server{name: name}
		s.fields, _ = entries[name].(map[string]any)
		args, isList := s.fields["args"].([]any)
		if isList || s.fields["args"] == nil {
			s.words = stringsOf(append([]any{s.fields["command"]}, args...))
		}
		all = append(all, s)
	}
	return all
}

// stringsOf returns nil unless every item is a string.
func stringsOf(items []any) (all []string) {
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			return nil
		}
		all = append(all, text)
	}
	return all
}

// runs reports whether the server is the given command of Picket.
func (s server) runs(command string) bool {
	return len(s.words) > 1 && strings.Contains(filepath.Base(s.words[0]), "picket") && s.words[1] == command
}

// home returns the home folder that an entry of Picket's names, if any.
func (s server) home() string {
	own := s.words[:cmp.Or(s.wrapperLength(), len(s.words))]
	for i, word := range own {
		if folder, attached := strings.CutPrefix(word, "--home="); attached {
			return folder
		} else if word == "--home" && i+1 < len(own) {
			return own[i+1]
		}
	}
	env, _ := s.fields["env"].(map[string]any)
	folder, _ := env["PICKET_HOME"].(string)
	return folder
}

// checkSameHome refuses to put a client's hooks on another home folder than its
// servers: neither would know what the other had read, and one stop would miss the other.
func (p Picket) checkSameHome(c Client) error {
	const usual = "~/.picket"
	expanded := func(folder string) string {
		if rest, inHome := strings.CutPrefix(cmp.Or(folder, usual), "~"); inHome {
			return filepath.Join(p.Folders.Home, rest)
		}
		return filepath.Clean(folder)
	}
	for _, s := range c.currentServers() {
		if !s.runs("mcp") && s.wrapperLength() == 0 || strings.Contains(s.home(), "$") { // Only the client can expand a variable.
			continue
		}
		if theirs := expanded(s.home()); theirs != expanded(p.Home) {
			return fmt.Errorf("the server %s in %s uses the home folder %s; give that as --home, or run picket setup --undo first", s.name, c.serversFile, theirs)
		}
	}
	return nil
}

// addServer registers Picket. An entry that is there already, under any name, keeps its flags and variables.
func (p Picket) addServer(list serverList) {
	for _, s := range serversIn(list) {
		if s.words != nil && s.words[0] != p.Program && (s.name == ownServer && s.runs("mcp") || s.wrapperLength() > 0) {
			list.relaunch(s.name, p.Program, 0, nil)
		}
	}
	if list.servers()[ownServer] == nil && !slices.ContainsFunc(serversIn(list), func(s server) bool { return s.runs("mcp") }) {
		list.add(ownServer, p.command("mcp"))
	}
}

// removeServer undoes addServer and wrapServers.
func removeServer(list serverList) {
	for _, s := range serversIn(list) {
		if length := s.wrapperLength(); length > 0 {
			list.relaunch(s.name, s.words[length], length, nil)
		} else if s.name == ownServer && s.runs("mcp") {
			list.drop(s.name)
		}
	}
}
