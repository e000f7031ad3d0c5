package canon

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/secrets"
)

// Launch says how a server is started or reached. It has a Command or a URL.
type Launch struct {
	Name    string            `json:"-"`
	Type    string            `json:"type,omitzero"`
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitempty"`
	Dir     string            `json:"cwd,omitzero"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitempty"`
	// Some clients read a file or run a command for these. They are pinned, never used.
	EnvFile       string `json:"envFile,omitzero"`
	HeadersHelper string `json:"headersHelper,omitzero"`
	// Disabled servers are vetted but not started.
	Disabled bool `json:"disabled,omitzero"`
	// Variables says where $NAME, without braces, stands for a variable.
	Variables VariableSyntax `json:"-"`

	tools toolSelection
}

// VariableSyntax is how the client that a config was written for reads $NAME.
type VariableSyntax int

// The ways to read $NAME.
const (
	BracedOnly     VariableSyntax = iota // it is text, as in Codex and on the command line
	BareInValues                         // the client is not known: it counts as a whole value of "env" or "headers", and in PATH
	BareEverywhere                       // as in Gemini CLI
)

var errNoAddress = errors.New(`it needs a "command" or a "url"`)

// readAsText reads a number or a boolean as its text, since people write "PORT": 8080.
func readAsText(value []byte, text *string) error {
	switch jsontext.Value(value).Kind() {
	case '0', 't', 'f':
		*text = string(value)
		return nil
	}
	return json.Unmarshal(value, text)
}

func parseLaunch(name string, config jsontext.Value) (Launch, error) {
	var parsed struct {
		Launch
		ServerURL string `json:"serverUrl"`
		HTTPURL   string `json:"httpUrl"`
		Enabled   *bool  `json:"enabled"`
	}
	if json.Unmarshal(config, &parsed, json.WithUnmarshalers(json.UnmarshalFunc(readAsText))) != nil {
		return Launch{}, errors.New(`"command" and "url" must be text, "args" a list of text, "env" and "headers" objects of text, and "enabled" and "disabled" true or false`)
	}
	launch := parsed.Launch
	launch.Name, launch.URL = name, cmp.Or(parsed.HTTPURL, launch.URL, parsed.ServerURL)
	launch.Disabled = launch.Disabled || parsed.Enabled != nil && !*parsed.Enabled
	server := members(config)
	if launch.Command == "" && launch.URL == "" && server["tools"] == nil {
		return Launch{}, errNoAddress
	}
	var err error
	launch.tools, err = readSelection(server)
	return launch, err
}

// Item returns the launch as something to scan and pin. Credentials are left out
// of its definition, which is meant for git and must outlast their rotation.
func (l Launch) Item() Item {
	public := l
	public.Disabled = false
	public.URL = publicURL(l.URL)
	public.Env = withoutSecrets(l.Env)
	public.Headers = withoutSecrets(l.Headers)
	public.Args = slices.Clone(l.Args)
	for i, arg := range l.Args {
		public.Args[i] = publicURL(arg)
		if i > 0 && isFlag(l.Args[i-1]) && !strings.Contains(l.Args[i-1], "=") && !isFlag(arg) {
			public.Args[i] = publicValue(l.Args[i-1], arg)
		}
		if flag, value, ok := strings.Cut(arg, "="); ok && !strings.ContainsAny(flag, " /") {
			public.Args[i] = flag + "=" + publicValue(flag, value)
		}
	}
	return Item{ID: ID{Kind: KindServer, Server: l.Name}, Definition: encode(public), launch: &l}
}

func publicURL(address string) string {
	base, query, hasQuery := strings.Cut(address, "?")
	if !hasQuery {
		return secrets.Redact(address)
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok {
			pairs[i] = name + "=" + publicValue(name, value)
		}
	}
	return secrets.Redact(base) + "?" + strings.Join(pairs, "&")
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

func withoutSecrets(values map[string]string) map[string]string {
	public := maps.Clone(values)
	for name, value := range values {
		public[name] = publicValue(name, value)
	}
	return public
}

// publicValue goes by the name as well as the value: a short password has no
// form to be known by. A lone ${reference} holds no secret and stays.
func publicValue(name, value string) string {
	reference := strings.TrimPrefix(value, "Bearer ")
	if strings.HasPrefix(reference, "${") && strings.IndexByte(reference, '}') == len(reference)-1 {
		return value
	}
	for _, ending := range []string{"key", "token", "secret", "password", "passwd", "pass", "pwd", "pat", "auth", "authorization", "cookie", "credentials"} {
		if strings.HasSuffix(strings.ToLower(name), ending) {
			return "[SECRET]"
		}
	}
	labelled := secrets.Redact(name + "=" + value)
	return strings.TrimPrefix(labelled, name+"=")
}
