package canon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// toolSelection is which of a server's tools its config leaves on. It is not
// pinned, since it can only narrow what was.
type toolSelection struct {
	included [][]string // a tool must be in each
	excluded []string
	// excludedByClient is for all servers, so a name in it may start with the server's.
	excludedByClient []string
}

// Offers reports whether the config leaves the named tool switched on.
func (l Launch) Offers(tool string) bool {
	for _, prefix := range []string{"", l.Name + "__", "mcp_" + l.Name + "_", "mcp__" + l.Name + "__"} {
		if lists(l.tools.excludedByClient, prefix+tool) {
			return false
		}
	}
	omits := func(names []string) bool { return !lists(names, tool) }
	return omits(l.tools.excluded) && !slices.ContainsFunc(l.tools.included, omits)
}

func lists(names []string, tool string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		name, _, _ = strings.Cut(name, "(") // Gemini CLI takes "name(arguments)"
		prefix, isPattern := strings.CutSuffix(name, "*")
		return name == tool || isPattern && strings.HasPrefix(tool, prefix)
	})
}

// readSelection reads a server's entry, under the keys of all clients.
func readSelection(server object) (selection toolSelection, err error) {
	keys := []string{"includeTools", "enabledTools", "enabled_tools"}
	if isNameList(server["tools"]) {
		keys = append(keys, "tools")
	}
	for _, key := range keys {
		if names, err := namesUnder(server, key); err != nil {
			return selection, err
		} else if names != nil {
			selection.included = append(selection.included, names)
		}
	}
	selection.excluded, err = namesUnder(server, "excludeTools", "disabledTools", "disabled_tools")
	for name, settings := range members(server["tools"]) {
		if string(settings) == "false" || string(members(settings)["enabled"]) == "false" {
			selection.excluded = append(selection.excluded, name)
		}
	}
	return selection, err
}

// isNameList tells the names of tools to switch on from their definitions.
func isNameList(tools jsontext.Value) bool {
	return tools.Kind() == '"' || json.Unmarshal(tools, new([]string)) == nil
}

// applySwitches switches off what the rest of a config says is off. Claude
// Code does that by project; a server that is off in any project is off here.
func applySwitches(document object, launches []Launch) error {
	gemini := members(document["mcp"])
	sections := []object{document, {"disabledMcpServers": gemini["excluded"], "excludeTools": members(document["tools"])["exclude"]}}
	for _, project := range members(document["projects"]) {
		sections = append(sections, members(project))
	}
	allowed, err := namesUnder(gemini, "allowed")
	if err != nil {
		return err
	}
	isOff, offTools := map[string]bool{}, []string(nil)
	for _, section := range sections {
		servers, err := namesUnder(section, "disabledMcpServers", "disabledMcpjsonServers", "excludeMCPServers")
		if err != nil {
			return err
		}
		tools, err := namesUnder(section, "excludeTools")
		if err != nil {
			return err
		}
		for _, name := range servers {
			isOff[name] = true
		}
		offTools = append(offTools, tools...)
	}
	for i := range launches {
		l := &launches[i]
		l.Disabled = l.Disabled || isOff[l.Name] || len(allowed) > 0 && !slices.Contains(allowed, l.Name)
		l.tools.excludedByClient = offTools
	}
	return nil
}

// namesUnder joins the lists under keys. It is nil if there is none.
func namesUnder(section object, keys ...string) (all []string, _ error) {
	for _, key := range keys {
		var names []string
		if string(section[key]) == `"*"` {
			names = []string{"*"}
		} else if section[key] != nil && json.Unmarshal(section[key], &names) != nil {
			return nil, fmt.Errorf("%q must be a list of names", key)
		}
		if all == nil {
			all = names
		} else {
			all = append(all, names...)
		}
	}
	return all, nil
}
