package warden

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/warden/internal/shell"
)

// arguments looks for commands, URLs, paths and queries at any depth of a tool's input.
type arguments struct {
	*inspection
	kind   string
	words  []string
	byName rule
	// subjects counts what was found of the sort that the tool's kind acts on.
	subjects int
}

func (a *arguments) judge(input any) {
	if _, isObject := input.(map[string]any); !isObject && input != nil {
		mainKey := map[string]string{kindShell: "command", kindFetch: "url", kindRead: "path", kindWrite: "path", kindDelete: "path"}
		if a.byName == (rule{}) {
			input = map[string]any{mainKey[a.kind]: input}
		}
	}
	a.value("", input)
}

func (a *arguments) found(kind string) {
	if kind == a.kind {
		a.subjects++
	}
}

func (a *arguments) value(key string, value any) {
	switch value := decoded(value).(type) {
	case string:
		a.text(key, value)
	case []any:
		a.shell.Nested(len(value), func() shell.Value {
			for _, item := range value {
				a.value(key, item)
			}
			return shell.Value{}
		})
	case map[string]any:
		a.shell.Nested(len(value), func() shell.Value {
			a.object(key, value)
			return shell.Value{}
		})
	}
}

// fields are an object's members, by their names without case or punctuation.
type fields map[string][]any

func (f fields) text(names ...string) string {
	for _, name := range names {
		for _, value := range f[name] {
			if text, ok := value.(string); ok {
				return text
			}
		}
	}
	return ""
}

func fieldsOf(object map[string]any) fields {
	f := make(fields, len(object))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		key := strings.Join(nameWords(name), "")
		f[key] = append(f[key], decoded(object[name]))
	}
	return f
}

func (a *arguments) object(parentKey string, object map[string]any) {
	f := fieldsOf(object)
	for _, options := range slices.Concat(f["options"], f["init"]) {
		if options, isObject := options.(map[string]any); isObject && a.kind == kindFetch {
			for key, values := range fieldsOf(options) {
				f[key] = append(f[key], values...)
			}
		}
	}
	dir := f.text("cwd", "workdir", "workingdirectory", "workingdir")
	if a.kind == kindShell {
		dir = cmp.Or(dir, f.text("dirpath", "directory"))
	}
	if dir != "" {
		defer func(before string) { a.shell.Dir = before }(a.shell.Dir)
		a.shell.Dir = a.folders.absolute(dir, a.shell.Dir)
		a.cleanup.start = cmp.Or(a.cleanup.start, a.shell.Dir)
	}
	if leavesSandbox(f) {
		a.note(escapesSandbox)
	}
	if a.kind == kindRead {
		a.searchedFiles(f)
	}
	if verb := f.text("action", "operation", "op", "verb"); a.kind != kindShell && a.anyListed("acting-verbs", nameWords(verb)) {
		a.effect = Unknown
		a.note(toolActs)
	}
	for _, key := range slices.Sorted(maps.Keys(f)) {
		for _, value := range f[key] {
			a.member(parentKey, key, value, f)
		}
	}
}

// leavesSandbox knows how Claude Code, Codex and Gemini CLI are asked to run a command with more rights.
func leavesSandbox(f fields) bool {
	return slices.Contains(f["dangerouslydisablesandbox"], any(true)) || !oneOf("|use_default", f.text("sandboxpermissions")) ||
		slices.ContainsFunc(f["additionalpermissions"], func(value any) bool { return !oneOf("|{}", asText(value)) })
}

// searchedFiles judges the files that a search would show, which its globs choose as much as its path does.
func (a *arguments) searchedFiles(f fields) {
	var globs []shell.Value
	for key, values := range f {
		for _, value := range values {
			if a.tables.listed("glob-keys", key) {
				globs = append(globs, stringsIn(value)...)
			}
		}
	}
	if globs != nil || slices.Contains(a.words, "grep") {
		lines := shownLines{skipsIgnored: true}
		if pattern := f.text("pattern", "query"); pattern != "" && f.text("type") == "" && a.showsLines(f) {
			lines.patterns = []shell.Value{shell.Literal(pattern)}
		}
		a.search(shell.Literal(cmp.Or(f.text("path", "dirpath"), ".")), globs, lines)
	}
}

// showsLines knows that the tool called Grep lists only the names of files, unless it is asked for their content.
func (a *arguments) showsLines(f fields) bool {
	return f.text("outputmode") == "content" || f.text("outputmode") == "" && len(a.words) > 1
}

// fetchMentioned judges the addresses in a prompt, which is all that Gemini CLI's web_fetch takes.
func (a *arguments) fetchMentioned(prompt string) {
	for word := range strings.FieldsSeq(prompt) {
		if at := strings.Index(strings.ToLower(word), "http"); at >= 0 && isURL(word[at:]) {
			a.fetch(word[at:], nil)
		}
	}
}

func (a *arguments) member(parentKey, key string, value any, siblings fields) {
	text, isText := value.(string)
	switch {
	case isText && a.kind == kindWrite && strings.HasPrefix(strings.TrimSpace(text), patchStart):
		a.patch(text)
	case key == "prompt" && a.kind == kindFetch && siblings["url"] == nil:
		a.fetchMentioned(text)
	case key == "alloweddomains" && a.kind == kindShell:
		for _, domain := range stringsIn(value) {
			a.reachHost(strings.TrimPrefix(domain.Text, "*."))
		}
	case a.tables.listed("command-keys", key) && a.command(key, value, siblings):
	case a.tables.listed("url-keys", key) && isText && (isURL(text) || a.kind == kindFetch && key != "host"):
		a.fetch(text, siblings)
	case isText && parentKey == "env":
		a.shell.Set(strings.ToUpper(key), shell.Literal(text))
	case isText && key == "code" && a.anyListed("running-verbs", a.words):
		a.found(kindShell)
		a.code(text, siblings.text("language", "lang"))
	case key == "headers" && siblings.text("url", "uri", "endpoint") != "":
	default:
		a.value(key, value)
	}
}

// command judges a command line, a list of them, or a program with its arguments.
func (a *arguments) command(key string, value any, siblings fields) (isCommand bool) {
	words := stringsIn(value)
	if words == nil || a.kind == kindWrite && !strings.Contains(shell.Join(words, " ").Text, " ") {
		return false // A file editor's "command" is its verb.
	}
	a.found(kindShell)
	if _, isList := value.([]any); isList && (key == "commands" || strings.Contains(words[0].Text, " ")) {
		for _, line := range words {
			a.script(line)
		}
		return true
	}
	var extra []shell.Value
	for _, list := range slices.Concat(siblings["args"], siblings["arguments"]) {
		extra = append(extra, stringsIn(list)...)
	}
	if _, isLine := value.(string); isLine {
		a.script(words[0])
		words = words[0].Fields()
		if len(extra) == 0 {
			return true
		}
		a.script(shell.Join(slices.Concat(words, extra[:1]), " "))
	}
	a.run(call{admitted: a.admitted}, append(words, extra...), shell.Value{})
	return true
}

func stringsIn(value any) []shell.Value {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var all []shell.Value
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil
		}
		all = append(all, shell.Literal(text))
	}
	return all
}

func (a *arguments) script(code shell.Value) {
	if a.anyListed("windows-shells", []string{strings.Join(a.words, "")}) || slices.Contains(a.words, "powershell") {
		a.runWindowsScript(code, shell.Value{})
	} else {
		a.runScript(code, shell.Value{})
	}
}

func (a *arguments) code(text, language string) {
	hints := append(nameWords(language), a.words...)
	switch {
	case a.anyListed("shell-tools", hints[:1]) && language != "" || slices.Contains(hints, "bash") || slices.Contains(hints, "shell"):
		a.runScript(shell.Literal(text), shell.Value{})
	case slices.Contains(hints, "python"):
		a.runCode("python", shell.Literal(text), shell.Value{})
	default:
		a.runCode("", shell.Literal(text), shell.Value{})
	}
}

func (a *arguments) fetch(url string, siblings fields) {
	if a.kind != kindFetch && !isNetworkURL(url) {
		return
	}
	a.found(kindFetch)
	r := request{urls: []shell.Value{shell.Literal(url)}, method: siblings.text("method", "httpmethod")}
	if a.kind != kindFetch && !oneOf("POST|PUT|PATCH|DELETE", strings.ToUpper(r.method)) {
		r.method = ""
	}
	for _, body := range slices.Concat(siblings["body"], siblings["data"], siblings["json"], siblings["form"], siblings["payload"]) {
		if text := asText(body); text != "" && (a.kind == kindFetch || r.method != "") {
			r.body = append(r.body, shell.Literal(text))
		}
	}
	for _, extra := range slices.Concat(siblings["params"], siblings["query"]) {
		r.extras = append(r.extras, shell.Literal(asText(extra)))
	}
	for _, headers := range siblings["headers"] {
		object, isObject := headers.(map[string]any)
		for name, value := range object {
			r.addHeader(shell.Literal(name + ": " + asText(value)))
		}
		if !isObject {
			r.credentials = append(r.credentials, shell.Literal(asText(headers)))
		}
	}
	a.request(r)
}

// isNetworkURL tells an address from a name in a server's own scheme, such as memo://notes.
func isNetworkURL(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), ":")
	h, _ := parseHost(authorities(url)[0])
	return oneOf("http*|ws|wss|*ftp*|ssh|git*|gopher|dict|ldap*|smb|smtp*|telnet|tcp|udp|socks*", scheme) || h.class == address.Metadata
}

func asText(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return string(text)
}
