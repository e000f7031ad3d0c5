package setup

import (
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/ascii"
)

// wrapperLength counts the words that wrapServers put before the server's own. It
// is zero for any other entry, also for a gateway that a person wrote.
func (s server) wrapperLength() int {
	dashes := slices.Index(s.words, "--")
	if !s.runs("gateway") || dashes < 3 || dashes+1 == len(s.words) {
		return 0
	}
	for _, word := range s.words[2:dashes] {
		if flag, _, attached := strings.Cut(word, "="); !attached || !slices.Contains([]string{"--home", "--name", "--env"}, flag) {
			return 0
		}
	}
	return dashes + 1
}

// whyNotWrapped says why a server would work worse, or be less guarded, behind the gateway.
// The client's own rules for a server's tools go by their names, which the gateway changes.
func (s server) whyNotWrapped(clientSettings string) string {
	hasRules := strings.Contains(clientSettings, "mcp__"+s.name+"__") || strings.Contains(clientSettings, "mcp_"+s.name+"_")
	for field := range s.fields {
		hasRules = hasRules || strings.HasSuffix(strings.ToLower(field), "tools")
	}
	switch {
	case s.words == nil:
		return "it is not a local program, and the client may sign in to it"
	case strings.Contains(s.words[0], " ") && !onPath(s.words[0]):
		return "its command is a whole command line, and not a program"
	case !strings.ContainsFunc(s.name, func(r rune) bool { return r < utf8.RuneSelf && ascii.IsAlnum(byte(r)) }):
		return "its name has no ASCII letter or digit to start its tools' names with"
	case s.fields["envFile"] != nil:
		return "its variables are in a file"
	case slices.ContainsFunc(s.forwarded(), func(name string) bool { return os.Getenv(name) == "" }):
		return "one of its env_vars is not set, and the gateway would need it"
	case hasRules:
		return "the client has rules for its tools, which the gateway would rename"
	}
	return ""
}

// variables returns the names of those that the entry gives the server.
func (s server) variables() []string {
	env, _ := s.fields["env"].(map[string]any)
	return append(slices.Collect(maps.Keys(env)), s.forwarded()...)
}

// forwarded returns the variables that Codex passes on if they are set.
func (s server) forwarded() []string {
	names, _ := s.fields["env_vars"].([]any)
	return stringsOf(names)
}

// Other is a server of a client's that is not Picket's.
type Other struct {
	Name string
	// Obstacle says why it cannot go behind the gateway, if it cannot.
	Obstacle string
}

// Others returns the client's servers that are not yet behind the gateway.
func (c Client) Others() (others []Other) {
	settings, _ := readText(c.hooksFile) // Register reports a file that cannot be read.
	for _, s := range c.currentServers() {
		if s.name != ownServer && !s.runs("mcp") && !s.runs("gateway") {
			others = append(others, Other{s.name, s.whyNotWrapped(settings.text)})
		}
	}
	return others
}

func (c Client) currentServers() []server {
	file, _ := readText(c.serversFile)
	return serversIn(c.parseServers(file.text))
}

// wrapServers starts each server that allows it through a gateway of its own. The
// entry stays in the client's file, so its variables and secrets are copied nowhere.
func (p Picket) wrapServers(c Client, list serverList) {
	others := c.Others()
	for _, s := range serversIn(list) {
		if !slices.Contains(others, Other{Name: s.name}) {
			continue
		}
		words := append(p.command("gateway"), "--name="+p.pinnedName(c, s))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(s.variables(), p.Inherited...)))) {
			words = append(words, "--env="+name)
		}
		list.relaunch(s.name, p.Program, 0, append(words[1:], "--", s.words[0]))
	}
}

// pinnedName is the server's own name unless another client has a server of that
// name too: the gateway refuses a server whose command differs from the pinned one.
func (p Picket) pinnedName(c Client, s server) string {
	for _, other := range Clients(p.Folders) {
		if other.Name != c.Name && slices.ContainsFunc(other.currentServers(), func(o server) bool { return o.name == s.name }) {
			return s.name + "-" + c.Name
		}
	}
	return s.name
}
