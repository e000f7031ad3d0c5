// Package canon vets what an agent loads before a model reads it: MCP tools,
// server configs and skills. [Parse] and [ReadPath] turn a manifest into items,
// a [Scanner] flags the hostile ones, and a [Lock] pins the rest so that a later
// change is noticed.
package canon

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Kind says what an item is.
type Kind string

// The kinds of item.
const (
	KindTool         Kind = "tool"
	KindPrompt       Kind = "prompt"
	KindServer       Kind = "server"       // how a server is started or reached
	KindInstructions Kind = "instructions" // what a server says about itself
	KindSkill        Kind = "skill"
)

// ID names an item. A server and its instructions have no Name of their own.
type ID struct {
	Kind   Kind   `json:"kind"`
	Server string `json:"server,omitzero"`
	Name   string `json:"name,omitzero"`
}

// Label returns "server/name", or whichever of the two the item has.
func (id ID) Label() string {
	if id.Server == "" || id.Name == "" {
		return id.Server + id.Name
	}
	return id.Server + "/" + id.Name
}

// String returns the kind and label, safe to print on a terminal.
func (id ID) String() string {
	return strings.TrimSpace(string(id.Kind) + " " + escapeToASCII(id.Label()))
}

func (id ID) compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Server, other.Server), cmp.Compare(id.Kind, other.Kind), cmp.Compare(id.Name, other.Name))
}

// Item is the unit that is scanned and pinned.
type Item struct {
	ID
	// Definition is the whole of the item, as a JSON object.
	Definition jsontext.Value

	// files and launch hold what is scanned but too large or too secret for a lock file.
	files  []skillFile
	launch *Launch
}

// NewItem returns the item for a tool's or a prompt's definition.
func NewItem(kind Kind, server string, definition jsontext.Value) (Item, error) {
	var named struct {
		Name string `json:"name"`
	}
	if err := json.Unmarshal(definition, &named); err != nil || named.Name == "" {
		return Item{}, fmt.Errorf(`a %s must be a valid JSON object with a "name"`, kind)
	}
	return Item{ID: ID{Kind: kind, Server: server, Name: named.Name}, Definition: definition}, nil
}

// NewInstructions returns the item for the instructions that a server gives.
func NewInstructions(server, text string) Item {
	return Item{ID: ID{Kind: KindInstructions, Server: server}, Definition: encode(map[string]string{"instructions": text})}
}

// Digest returns the SHA-256 of the definition's canonical form, in hexadecimal.
func (item Item) Digest() string {
	sum := sha256.Sum256(canonical(item.Definition))
	return hex.EncodeToString(sum[:])
}

// escapeToASCII escapes all but visible ASCII, so that neither a control sequence
// nor a look-alike letter passes unnoticed.
func escapeToASCII(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return quoted[1 : len(quoted)-1]
}
