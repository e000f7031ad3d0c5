package setup

import (
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hookLine returns the command line of a hook. Clients run the tool after any exit
// status but 2, so a guarding hook turns a missing or crashed Picket into that status.
func (p Picket) hookLine(guarding bool) (string, error) {
	words := p.command("warden", "hook")
	if runtime.GOOS == "windows" {
		return windowsLine(words), nil
	}
	for i, word := range words {
		var err error
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return "", err
		}
	}
	if guarding {
		words = append(words, "|| exit 2")
	}
	return strings.Join(words, " "), nil
}

// windowsLine must suit cmd, PowerShell and Git Bash, which share no way to quote a program.
func windowsLine(words []string) string {
	if strings.ContainsAny(words[0], " &()';$") {
		words[0] = "picket"
	}
	for i, word := range words {
		if words[i] = strings.ReplaceAll(word, `\`, "/"); strings.Contains(word, " ") {
			words[i] = `"` + words[i] + `"`
		}
	}
	return strings.Join(words, " ")
}

// hookEntry returns what an event's list holds for Picket. With no matcher it applies to every tool.
func (c Client) hookEntry(line string, guarding bool) map[string]any {
	entry := map[string]any{"type": "command", "command": line}
	if guarding {
		maps.Copy(entry, c.failClosed)
	}
	if c.groupsHooks {
		return map[string]any{"hooks": []any{entry}}
	}
	return entry
}

func (p Picket) addHooks(c Client, text string) (string, error) {
	f := parseJSON(text)
	if c.hooksVersion != 0 && f.find("version") == nil {
		f.set(c.hooksVersion, "version")
	}
	for _, event := range slices.Concat(c.guarding, c.observing) {
		guarding := slices.Contains(c.guarding, event)
		line, err := p.hookLine(guarding)
		if err != nil {
			return "", err
		}
		entry := c.hookEntry(line, guarding)
		entries, _ := f.get("hooks", event).([]any)
		if !slices.ContainsFunc(entries, func(old any) bool { return reflect.DeepEqual(old, entry) }) {
			removeOwnHooks(f, "hooks", event)
			f.push(entry, "hooks", event)
		}
	}
	return f.result()
}

func removeHooks(c Client, text string) (string, error) {
	f := parseJSON(text)
	for _, event := range slices.Concat(c.guarding, c.observing) {
		if removeOwnHooks(f, "hooks", event) {
			f.prune("hooks", event)
		}
	}
	if rest, _ := f.get().(map[string]any); c.hooksVersion != 0 && len(rest) == 1 {
		f.remove("version")
	}
	return f.result()
}

// removeOwnHooks takes Picket's hooks out of a list and out of its groups, and reports whether there were any.
func removeOwnHooks(f *jsonFile, list ...string) (removed bool) {
	entries, _ := f.get(list...).([]any)
	for i := range slices.Backward(entries) {
		entry := append(slices.Clone(list), strconv.Itoa(i))
		group := append(slices.Clone(entry), "hooks")
		line, _ := f.get(append(slices.Clone(entry), "command")...).(string)
		isOwn := strings.Contains(line, "picket") && strings.Contains(line, " warden hook")
		heldOwn := removeOwnHooks(f, group...)
		if isOwn || heldOwn && f.isEmpty(group...) {
			f.remove(entry...)
		}
		removed = removed || isOwn || heldOwn
	}
	return removed
}
