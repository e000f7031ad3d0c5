package canon

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// codexServer is an entry under mcp_servers in Codex's config.toml.
type codexServer struct {
	Command        string                    `toml:"command"`
	Args           []string                  `toml:"args"`
	Dir            string                    `toml:"cwd"`
	Env            map[string]any            `toml:"env"`
	PassedEnv      []any                     `toml:"env_vars"` // a name, or a table with one
	URL            string                    `toml:"url"`
	TokenVariable  string                    `toml:"bearer_token_env_var"`
	Headers        map[string]string         `toml:"http_headers"`
	HeadersFromEnv map[string]string         `toml:"env_http_headers"`
	HeadersHelper  string                    `toml:"http_headers_helper"`
	Enabled        *bool                     `toml:"enabled"`
	EnabledTools   *[]string                 `toml:"enabled_tools"`
	DisabledTools  []string                  `toml:"disabled_tools"`
	Tools          map[string]map[string]any `toml:"tools"`
}

// startsAsTOML matches a text whose first line, comments aside, is a table's
// header or an assignment. A comment alone would pass for a heading in Markdown.
var startsAsTOML = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s|#[^\r\n]*[\r\n])*(\[\[? *[A-Za-z_][^\n\]]*\]\]?[ \t]*([#\r\n]|$)|[\w."-]+[ \t]*=)`)
})

// parseCodex reads a config.toml. No error repeats any of the text.
func parseCodex(data []byte) (*Manifest, error) {
	var config struct {
		Servers map[string]codexServer `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(data, &config); err != nil {
		if place, known := errors.AsType[*toml.DecodeError](err); known {
			line, column := place.Position()
			return nil, fmt.Errorf("the TOML is not valid, or has a value of the wrong type, at line %d, column %d", line, column)
		}
		return nil, errors.New("the TOML is not valid: it may repeat a key or a table")
	}
	if len(config.Servers) == 0 {
		return nil, ErrNoManifest
	}
	m := &Manifest{}
	for i, name := range slices.Sorted(maps.Keys(config.Servers)) {
		launch := config.Servers[name].launch(name)
		if launch.Command == "" && launch.URL == "" {
			return nil, fmt.Errorf("server %s: %w", safeName(name, i), errNoAddress)
		}
		m.Launches, m.Items = append(m.Launches, launch), append(m.Items, launch.Item())
	}
	return m, nil
}

func (s codexServer) launch(name string) Launch {
	// Codex expands nothing, so only a reference to the vault is one.
	literal := strings.NewReplacer("${keeper:", "${keeper:", "${", "$${").Replace
	l := Launch{
		Name: name, Command: literal(s.Command), Dir: literal(s.Dir), URL: literal(s.URL), HeadersHelper: s.HeadersHelper,
		Env: map[string]string{}, Headers: map[string]string{}, Disabled: s.Enabled != nil && !*s.Enabled, Variables: BracedOnly,
	}
	for _, arg := range s.Args {
		l.Args = append(l.Args, literal(arg))
	}
	for _, variable := range s.PassedEnv {
		if table, isTable := variable.(map[string]any); isTable {
			variable = table["name"]
		}
		l.Env[fmt.Sprint(variable)] = fmt.Sprintf("${%v:-}", variable)
	}
	for variable, value := range s.Env {
		l.Env[variable] = literal(fmt.Sprint(value))
	}
	for header, value := range s.Headers {
		l.Headers[header] = literal(value)
	}
	for header, variable := range s.HeadersFromEnv {
		l.Headers[header] = "${" + variable + ":-}"
	}
	if s.TokenVariable != "" {
		l.Headers["Authorization"] = "Bearer ${" + s.TokenVariable + "}"
	}
	if l.tools.excluded = s.DisabledTools; s.EnabledTools != nil {
		l.tools.included = [][]string{*s.EnabledTools}
	}
	for tool, settings := range s.Tools {
		if settings["enabled"] == false {
			l.tools.excluded = append(l.tools.excluded, tool)
		}
	}
	return l
}
