package gateway

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
	"picket/mcp"
)

// published identifies the lists that the client has been offered, so that it
// hears of a change only when there is one.
type published struct{ tools, prompts, resources string }

func changed(last *string, now string) bool {
	differs := *last != now
	*last = now
	return differs
}

func (g *Gateway) publish(v *view) {
	g.publishTools(v)
	g.publishPrompts(v)
	g.publishResources(v)
}

// publishTools registers held tools too, by name alone, so that a call to one
// passes the gate and is told why it is refused. They are never listed.
func (g *Gateway) publishTools(v *view) {
	var tools []mcp.Tool
	var state strings.Builder
	for name, item := range g.listedItems(v, canon.KindTool) {
		definition := protocol.Tool{Name: name}
		if v.served[item.ID] != "" {
			var err error
			if definition, err = toolDefinition(name, item.Definition); err != nil {
				g.config.Server.Log.Warn("left out: its definition has the wrong shape", "item", item.String())
				continue
			}
		}
		r := g.newRoute(g.backendOf(item.ID), item.ID, item.Name)
		tools = append(tools, mcp.Tool{Definition: definition, Checks: r.checks(), Run: r.callTool})
		fmt.Fprintln(&state, name, v.served[item.ID])
	}
	if changed(&g.published.tools, state.String()) {
		g.server.SetTools(tools...)
	}
}

func isHeld(tool protocol.Tool) bool { return tool.RawInputSchema == nil }

// toolDefinition keeps the input schema byte for byte. It leaves out "execution",
// since to the client every call is an ordinary one.
func toolDefinition(name string, raw jsontext.Value) (protocol.Tool, error) {
	parts := struct {
		Title       string                  `json:"title"`
		Description string                  `json:"description"`
		Input       jsontext.Value          `json:"inputSchema"`
		Output      jsontext.Value          `json:"outputSchema"`
		Annotations protocol.ToolAnnotation `json:"annotations"`
		Icons       []protocol.Icon         `json:"icons"`
		Meta        *protocol.Meta          `json:"_meta"`
	}{}
	if err := json.Unmarshal(raw, &parts); err != nil {
		return protocol.Tool{}, err
	}
	tool := protocol.Tool{
		Name: name, Title: parts.Title, Description: parts.Description, Annotations: parts.Annotations,
		Icons: parts.Icons, Meta: parts.Meta, RawInputSchema: []byte(`{"type":"object"}`),
	}
	if parts.Input.Kind() == '{' {
		tool.RawInputSchema = []byte(parts.Input)
	}
	if parts.Output.Kind() == '{' {
		output, err := allowingMarkers(parts.Output)
		if err != nil {
			return protocol.Tool{}, err
		}
		tool.RawOutputSchema = []byte(output)
	}
	return tool, protocol.ValidateParamHeaderAnnotations(&tool)
}

func (g *Gateway) publishPrompts(v *view) {
	var prompts []server.ServerPrompt
	var state strings.Builder
	for name, item := range g.listedItems(v, canon.KindPrompt) {
		var prompt protocol.Prompt
		if v.served[item.ID] == "" || json.Unmarshal(item.Definition, &prompt) != nil {
			continue
		}
		prompt.Name = name
		prompts = append(prompts, server.ServerPrompt{Prompt: prompt, Handler: g.newRoute(g.backendOf(item.ID), item.ID, "get_prompt").getPrompt})
		fmt.Fprintln(&state, name, v.served[item.ID])
	}
	if changed(&g.published.prompts, state.String()) {
		g.server.Core().SetPrompts(prompts...)
	}
}

// listedItems yields the items of a kind under the names that the client sees.
func (g *Gateway) listedItems(v *view, kind canon.Kind) iter.Seq2[string, canon.Item] {
	return func(yield func(string, canon.Item) bool) {
		count := map[string]int{}
		for _, r := range v.reviews {
			if r.Item.Kind != kind {
				continue
			}
			name := g.backendOf(r.Item.ID).listedName(r.Item.Name)
			if count[name]++; count[name] > 1 {
				g.config.Server.Log.Warn("left out: another has the same listed name", "item", r.Item.String())
			} else if !yield(name, r.Item) {
				return
			}
		}
	}
}

func (g *Gateway) backendOf(id canon.ID) *backend {
	return g.backends[slices.IndexFunc(g.backends, func(b *backend) bool { return b.launch.Name == id.Server })]
}
