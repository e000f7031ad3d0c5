package warden

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"picket/internal/ascii"
)

// parsePattern reads one rule. It brings the rule to the form in which actions are
// matched, and refuses one that could never match, since its author believes it does.
func parsePattern(text string) (p pattern, err error) {
	tool, subject, hasSubject := strings.Cut(text, "(")
	subject, closed := strings.CutSuffix(subject, ")")
	subject = strings.Join(strings.Fields(subject), " ")
	isName := tool != "" && ascii.All(tool, func(c byte) bool { return ascii.IsAlnum(c) || ascii.OneOf(c, "_-.*") })
	if !isName || hasSubject && (!closed || subject == "") {
		return p, errors.New("must look like shell(git status*) or send_email")
	}
	switch p.tool = KindOf(tool); {
	case !hasSubject:
		p.tool, err = toolPattern(tool)
		p.subject = "*"
	case p.tool == "":
		err = errors.New("has a pattern, but only shell, fetch, read, write and delete take a pattern")
	case p.tool == kindShell:
		p.subject, err = commandPattern(subject)
	case p.tool == kindFetch:
		p.subject, err = urlPattern(subject)
	default:
		p.subject, err = pathPattern(subject)
	}
	return p, err
}

func toolPattern(name string) (string, error) {
	lower, stem := strings.ToLower(name), strings.Trim(name, "*")
	isCommand := loadTables().programs[stem] != nil || stem != name && stem != "" && !strings.ContainsAny(stem, "_.")
	isKind := name == KindOf(name) || name == "bash"
	switch {
	case name == lower && isCommand && !isKind:
		return "", fmt.Errorf("names a tool, and matches no command: write shell(%s*) for the command, or mcp__*__%s for a server's tool", strings.TrimSuffix(name, "*"), name)
	case strings.HasPrefix(lower, "mcp__") && strings.Count(lower, "__") == 1 && !strings.HasSuffix(lower, "*"):
		return lower + "__*", nil // Claude Code's spelling of a whole server
	}
	return lower, nil
}

func commandPattern(command string) (string, error) {
	if prefix, found := strings.CutSuffix(command, ":*"); found {
		command = prefix + "*" // Claude Code's spelling of a prefix
	}
	joins := func(word string) bool { return oneOf("&&|;|&|>|>>|<", word) || word == "|" || word == "||" }
	if slices.ContainsFunc(strings.Fields(command), joins) {
		return "", errors.New("can never match, since each command is matched by itself: write a rule for each, and write(PATH) for a redirection")
	}
	// A command is matched with its quotes removed.
	opensQuote := func(word string) bool { return ascii.OneOf(word[0], `"'`) }
	if slices.ContainsFunc(strings.Fields(command), opensQuote) {
		return "", errors.New("can never match, since a command is matched without its quotes: leave them out")
	}
	return command, nil
}

func urlPattern(url string) (string, error) {
	scheme, rest, found := strings.Cut(url, "://")
	if !found {
		// Without a scheme it needs a wildcard in its place, and must reach past the host.
		prefix, _, _ := strings.Cut(url, "*")
		if prefix != url && oneOf("|h|ht|htt|http|https|https:", prefix) && (strings.HasSuffix(url, "*") || strings.Contains(url, "/")) {
			return url, nil
		}
		return "", errors.New("can never match, since it is matched against a whole URL: write it like fetch(https://example.com/*)")
	}
	if authority, _, _ := strings.Cut(rest, "/"); strings.Contains(authority, "*") {
		if rest == authority && !strings.HasSuffix(rest, "*") {
			rest += "/"
		}
		return strings.ToLower(scheme+"://"+authority) + rest[len(authority):], nil
	}
	if canonical := canonicalURL("http://" + rest); canonical != "" {
		return strings.ToLower(scheme) + strings.TrimPrefix(canonical, "http"), nil
	}
	return "", errors.New("can never match, since its host is not valid")
}

func pathPattern(name string) (string, error) {
	name = slashed(name)
	if strings.HasSuffix(name, "/") {
		name += "*"
	}
	if name = path.Clean(name); oneOf("$*|%*|..|../*", name) {
		return "", errors.New("can never match: give a path from /, from ~ or within the working folder, with no variable")
	}
	return name, nil
}
