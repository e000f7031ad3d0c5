package canon

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"
)

// Limits on one manifest.
const (
	MaxBytes = 16 << 20
	maxDepth = 128
)

var (
	// ErrTooLarge refuses a manifest or skill over MaxBytes.
	ErrTooLarge = fmt.Errorf("the manifest is over the limit of %d MiB", MaxBytes>>20)
	// ErrNoManifest reports JSON or TOML that is valid but holds nothing to vet.
	ErrNoManifest = errors.New(`it has no "tools", "mcpServers", "servers" or "mcp_servers", and is not one tool with a "name"`)

	errTooDeep = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxDepth)
)

// Manifest is what one file or text declares.
type Manifest struct {
	Items []Item
	// Launches are the servers that it configures, by name. Each is also an item.
	Launches []Launch
	// Listed are the servers whose whole list of tools is among the items.
	Listed []string
}

// NameServer gives a name to the server of a bare tool list.
func (m *Manifest) NameServer(name string) {
	for i, item := range m.Items {
		if item.Server == "" && item.Kind != KindSkill {
			m.Items[i].Server = name
		}
	}
	if at := slices.Index(m.Listed, ""); at >= 0 {
		m.Listed[at] = name
	}
}

// Merge adds all that other declares.
func (m *Manifest) Merge(other *Manifest) {
	m.Items = append(m.Items, other.Items...)
	m.Launches = append(m.Launches, other.Launches...)
	m.Listed = append(m.Listed, other.Listed...)
}

// Parse reads a tool list, one tool, a config of servers or the text of a
// SKILL.md. JSON may have comments and trailing commas. No error repeats any of
// the text.
func Parse(data []byte) (*Manifest, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	data = decodeText(data)
	start := bytes.TrimSpace(data)
	switch {
	case len(start) == 0:
		return nil, errors.New("the manifest is empty")
	case startsAsTOML().Match(data):
		return parseCodex(data)
	case bytes.IndexByte([]byte("{[/"), start[0]) >= 0:
		return parseJSON(jsonc.ToJSON(data))
	case bytes.HasPrefix(start, []byte("```")):
		return nil, errors.New("the manifest starts with a code fence; give what is inside it")
	case bytes.HasPrefix(start, []byte("---")) || start[0] == '#' || bytes.Contains(start, []byte("\n#")):
		return &Manifest{Items: []Item{newSkill("", []skillFile{newSkillFile(skillEntry, data)})}}, nil
	}
	return nil, errors.New("the manifest is not JSON, TOML, or a SKILL.md with front matter or a heading")
}

func parseJSON(data jsontext.Value) (*Manifest, error) {
	if err := checkJSON(data, maxDepth); err != nil {
		return nil, err
	}
	// A text cut in the middle of an emoji leaves half a surrogate pair. This mends it.
	if data.Format(jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, errors.New("the JSON is not valid")
	}
	m := &Manifest{}
	if data.Kind() == '[' {
		return m, m.addList(KindTool, "", data)
	}
	if err := m.addDocument(data); err != nil {
		return nil, err
	}
	return m, nil
}

// addDocument takes every section that it knows, so that none can hide behind another.
func (m *Manifest) addDocument(data jsontext.Value) error {
	document := members(data)
	if document["jsonrpc"] != nil && document["result"] != nil {
		data = document["result"]
		document = members(data)
	}
	configs, settings := serverSections(document), maps.Clone(document)
	if isGeminiTools(document["tools"]) {
		delete(document, "tools")
	}
	isList := document["tools"] != nil || document["prompts"] != nil || document["instructions"] != nil
	isTool := document["name"] != nil && (!isList && configs == nil || document["inputSchema"] != nil)
	if !isList && !isTool && configs == nil {
		return ErrNoManifest
	}
	if isTool {
		return errors.Join(m.add(KindTool, "", data), m.addServers(configs, settings))
	}
	return errors.Join(m.addOffer("", document), m.addServers(configs, settings))
}

// addOffer adds the tools, prompts and instructions that stand in section.
func (m *Manifest) addOffer(server string, section object) error {
	var err error
	// In a server's config, "tools" may instead say which are switched on.
	if tools := section["tools"]; tools != nil && (server == "" || tools.Kind() == '[' && !isNameList(tools)) {
		err = m.addList(KindTool, server, tools)
	}
	if prompts := section["prompts"]; prompts != nil {
		err = errors.Join(err, m.addList(KindPrompt, server, prompts))
	}
	about := object{}
	for _, key := range []string{"instructions", "description", "serverInfo", "resources", "resourceTemplates"} {
		if section[key] != nil {
			about[key] = section[key]
		}
	}
	if len(about) > 0 {
		m.Items = append(m.Items, Item{ID: ID{Kind: KindInstructions, Server: server}, Definition: encode(about)})
	}
	return err
}

func (m *Manifest) addList(kind Kind, server string, list jsontext.Value) error {
	var definitions []jsontext.Value
	if json.Unmarshal(list, &definitions) != nil {
		return fmt.Errorf(`"%ss" must be a list`, kind)
	}
	if kind == KindTool {
		m.Listed = append(m.Listed, server)
	}
	for i, definition := range definitions {
		if err := m.add(kind, server, definition); err != nil {
			return fmt.Errorf("%s #%d: %w", kind, i+1, err)
		}
	}
	return nil
}

func (m *Manifest) add(kind Kind, server string, definition jsontext.Value) error {
	item, err := NewItem(kind, server, definition)
	if err != nil {
		// The OpenAI form wraps each tool.
		if item, err = NewItem(kind, server, members(definition)["function"]); err != nil {
			return err
		}
		item.Definition = definition
	}
	m.Items = append(m.Items, item)
	return nil
}
