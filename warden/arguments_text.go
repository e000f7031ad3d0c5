package warden

import (
	"encoding/json"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// text judges one string by its key and its look.
func (a *arguments) text(key, text string) {
	value := shell.Literal(text)
	leaves := a.byName == toolActs && a.kind != kindDelete || a.kind == kindFetch || slices.Contains(a.words, "web")
	if leaves && !a.tables.listed("url-keys", key) && !isURL(text) && !a.anyListed("secret-things", a.words) {
		a.send(value)
	}
	switch {
	case a.tables.listed("query-keys", key) && (key == "sql" || !a.anyListed("searching-verbs", a.words)):
		a.queryIfStatement(key, value)
	case a.kind == kindWrite && strings.Contains(text, patchStart):
		a.patch(text)
	case a.tables.listed("prose-keys", key):
	case isURL(text):
		a.fetch(text, nil)
	case a.tables.listed("path-keys", key) || strings.HasSuffix(key, "path") || looksLikePath(text):
		a.path(key, value, leaves)
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		var nested any
		if json.Unmarshal([]byte(text), &nested) == nil {
			a.value(key, nested)
		}
	case a.byName == toolUnknown && a.effect == Unknown:
		a.perhapsCommand(value)
	}
}

func looksLikePath(text string) bool {
	return (oneOf("/*|~/*|file://*", text) || hasDrive(slashed(text))) && !strings.Contains(text, "\n")
}

func (a *arguments) queryIfStatement(key string, text shell.Value) {
	first, _, _ := strings.Cut(strings.TrimSpace(text.Text), " ")
	if key == "sql" || a.anyListed("database-words", a.words) || first == strings.ToUpper(first) {
		a.query(text)
	}
}

var mayRunText = rule{Red, "tool.command", "is not known to warden, and is given text that would be harmful as a command"}

// perhapsCommand judges text under a key that says nothing. Since it may only quote
// a command, it asks at most, and only for what would be black.
func (a *arguments) perhapsCommand(text shell.Value) {
	if !strings.Contains(text.Text, " ") || len(text.Text) > maxPathLength || a.worst.tier <= Red {
		return
	}
	if a.wouldBeBlack(text) {
		a.note(mayRunText)
	}
}

func (a *arguments) path(key string, path shell.Value, leaves bool) {
	a.found(kindWrite)
	a.found(kindDelete)
	isSource := oneOf("source|src|from|sourcepath", key) && !a.anyListed("moving-verbs", a.words)
	switch {
	case oneOf("cwd|workdir|workingdir*", key):
	case a.kind == kindDelete:
		a.remove(path, true)
	case a.kind == kindWrite && !isSource && !leaves:
		if a.anyListed("moving-verbs", a.words) && oneOf("source*|src|from|old*", key) {
			a.uproot(a.accessTo(path), true)
		}
		a.write(path, shell.Opaque(), false)
	case leaves:
		a.send(a.Read(path))
	default:
		a.Read(path)
	}
}

const patchStart = "*** Begin Patch"

// patch judges the files that a patch in the apply_patch format names.
func (a *arguments) patch(text string) {
	for line := range strings.Lines(text) {
		verb, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch verb {
		case "*** Add File", "*** Update File", "*** Move to":
			a.found(kindWrite)
			a.write(shell.Literal(path), shell.Opaque(), true)
		case "*** Delete File":
			a.found(kindWrite)
			a.remove(shell.Literal(path), false)
		}
	}
}
