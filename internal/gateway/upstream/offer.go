package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/canon"
	"picket/internal/frame"
)

// maxPages stops a server whose list never ends.
const maxPages = 1000

// Offer is all that a server lists, as it sent it, less the tools that its config switches off.
type Offer struct {
	// Items are its tools, its prompts and its instructions.
	Items                []canon.Item
	Resources, Templates []jsontext.Value
	ReadsResources       bool
}

// Offer reads every page of the server's lists.
func (c *Conn) Offer(ctx context.Context) (*Offer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeLimit, errSlow)
	defer cancel()
	tools, toolsErr := c.items(ctx, canon.KindTool, protocol.MethodToolsList)
	prompts, promptsErr := c.items(ctx, canon.KindPrompt, protocol.MethodPromptsList)
	resources, resourcesErr := c.list(ctx, "resources", protocol.MethodResourcesList, "resources")
	templates, templatesErr := c.list(ctx, "resources", protocol.MethodResourcesTemplatesList, "resourceTemplates")
	if err := cmp.Or(toolsErr, promptsErr, resourcesErr, templatesErr); err != nil {
		return nil, err
	}
	tools = slices.DeleteFunc(tools, func(tool canon.Item) bool { return !c.offers(tool.Name) })
	offer := &Offer{Items: tools, Resources: resources, Templates: templates, ReadsResources: c.hello.Capabilities["resources"] != nil}
	offer.Items = append(offer.Items, prompts...)
	if c.hello.Instructions != "" {
		offer.Items = append(offer.Items, canon.NewInstructions(c.name, c.hello.Instructions))
	}
	c.remember(tools)
	return offer, nil
}

func (c *Conn) remember(tools []canon.Item) {
	for _, item := range tools {
		if tool := new(protocol.Tool); json.Unmarshal(item.Definition, tool) == nil {
			c.tools.Store(item.Name, tool)
		}
	}
}

// toolOf returns the tool that a request calls, or nil.
func (c *Conn) toolOf(request Request) *protocol.Tool {
	if tool, found := c.tools.Load(request.Params["name"]); found && request.Method == protocol.MethodToolsCall {
		return tool.(*protocol.Tool)
	}
	return nil
}

func (c *Conn) items(ctx context.Context, kind canon.Kind, method protocol.MCPMethod) ([]canon.Item, error) {
	plural := string(kind) + "s"
	definitions, err := c.list(ctx, plural, method, plural)
	if err != nil {
		return nil, err
	}
	items := make([]canon.Item, len(definitions))
	for i, definition := range definitions {
		_ = definition.Format(frame.Lenient) // mends a lone surrogate; NewItem refuses anything worse
		if items[i], err = canon.NewItem(kind, c.name, definition); err != nil {
			return nil, fmt.Errorf("%s: %w", method, err)
		}
	}
	return items, nil
}

// list returns nothing for a list that the server does not have. Tools are asked
// for regardless, since small servers often forget to declare them.
func (c *Conn) list(ctx context.Context, capability string, method protocol.MCPMethod, field string) ([]jsontext.Value, error) {
	if c.hello.Capabilities[capability] == nil && (method != protocol.MethodToolsList || len(c.hello.Capabilities) > 0) {
		return nil, nil
	}
	var all []jsontext.Value
	params, size := map[string]any{}, 0
	for range maxPages {
		var page map[string]jsontext.Value
		err := c.ask(ctx, Request{Method: method, Params: params}, &page)
		if refusal, ok := errors.AsType[*Error](err); ok && (refusal.Code == protocol.METHOD_NOT_FOUND || field != "tools") {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", method, err)
		}
		if size += len(page[field]); size > canon.MaxBytes {
			return nil, fmt.Errorf("%s: %w", method, canon.ErrTooLarge)
		}
		var entries []jsontext.Value
		if page[field] != nil && json.Unmarshal(page[field], &entries, frame.Lenient) != nil {
			return nil, fmt.Errorf("%s: %q is not a list", method, field)
		}
		all = append(all, entries...)
		cursor := page["nextCursor"]
		if cursor.Kind() != '"' || string(cursor) == `""` {
			return all, nil
		}
		params["cursor"] = cursor
	}
	return nil, fmt.Errorf("%s: over the limit of %d pages", method, maxPages)
}
