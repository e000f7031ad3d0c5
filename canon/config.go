package canon

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// serverSections finds servers where clients keep them: at the top, under "mcp"
// in VS Code's settings, and under each project in Claude Code's.
func serverSections(document object) []jsontext.Value {
	projects := members(document["projects"])
	sections := []jsontext.Value{document["mcpServers"], document["servers"], members(document["mcp"])["servers"]}
	for _, path := range slices.Sorted(maps.Keys(projects)) {
		sections = append(sections, members(projects[path])["mcpServers"])
	}
	if sections = slices.DeleteFunc(sections, func(v jsontext.Value) bool { return v == nil }); len(sections) == 0 {
		return nil
	}
	return sections
}

// isGeminiTools tells Gemini CLI's settings for tools from a list of them that has the wrong shape.
func isGeminiTools(tools jsontext.Value) bool {
	return hasAny(members(tools), "exclude", "core", "allowed", "sandbox", "shell", "autoAccept", "useRipgrep", "discoveryCommand", "approvalMode")
}

// isGemini reports whether settings or a server's entry have a key that only Gemini CLI reads.
func isGemini(section object) bool {
	return hasAny(section, "httpUrl", "includeTools", "excludeTools", "trust", "general", "ui", "security", "selectedAuthType", "contextFileName") ||
		isGeminiTools(section["tools"]) || hasAny(members(section["mcp"]), "allowed", "excluded")
}

func hasAny(section object, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return section[key] != nil })
}

func (m *Manifest) addServers(sections []jsontext.Value, settings object) error {
	syntax := BareInValues
	for _, section := range sections {
		servers := members(section)
		if servers == nil {
			return errors.New("the servers must be an object that maps names to servers")
		}
		for i, name := range slices.Sorted(maps.Keys(servers)) {
			launch, err := parseLaunch(name, servers[name])
			if err == nil {
				if isGemini(members(servers[name])) {
					syntax = BareEverywhere
				}
				m.Launches = append(m.Launches, launch)
				m.Items = append(m.Items, launch.Item())
				err = m.addOffer(name, members(servers[name]))
			}
			if err != nil {
				return fmt.Errorf("server %s: %w", safeName(name, i), err)
			}
		}
	}
	if isGemini(settings) {
		syntax = BareEverywhere
	}
	m.setVariables(syntax)
	return applySwitches(settings, m.Launches)
}

func (m *Manifest) setVariables(syntax VariableSyntax) {
	for i := range m.Launches {
		m.Launches[i].Variables = syntax
	}
}
