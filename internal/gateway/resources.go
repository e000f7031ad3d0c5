package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	// fallbackTemplate takes the addresses that a tool links to but no list names.
	fallbackTemplate = "{+picketFallback}"
	// longestTemplate keeps a template within what a regular expression can match.
	longestTemplate = 1000
)

// resourceList collects the resources of all servers. They keep their addresses,
// which tools' results refer to. Only an address that an earlier server has taken
// gets its own server's name before its scheme, as in notes+file:///todo.
type resourceList struct {
	resources []server.ServerResource
	templates []server.ServerResourceTemplate
	taken     map[string]bool
	state     strings.Builder
}

func (g *Gateway) publishResources(v *view) {
	list := resourceList{taken: map[string]bool{}}
	var readers []route
	for _, b := range g.backends {
		offer := b.currentOffer()
		if _, err := v.reaches(b); err != nil || !offer.ReadsResources {
			continue
		}
		r := g.newRoute(b, b.launchID(), "read_resource")
		readers = append(readers, r)
		fmt.Fprintln(&list.state, b.prefix, offer.Resources, offer.Templates)
		for _, definition := range offer.Resources {
			list.addResource(r, definition)
		}
		for _, definition := range offer.Templates {
			list.addTemplate(r, definition)
		}
	}
	// With several servers there is no telling whose an unlisted address is.
	if len(readers) == 1 {
		fallback := protocol.NewResourceTemplate(fallbackTemplate, fallbackTemplate)
		list.templates = append(list.templates, server.ServerResourceTemplate{Template: fallback, Handler: readers[0].reader("")})
	}
	if changed(&g.published.resources, list.state.String()) {
		g.server.Core().SetResourceTemplates(list.templates...)
		g.server.Core().SetResources(list.resources...)
	}
}

func (l *resourceList) addResource(r route, definition jsontext.Value) {
	var resource protocol.Resource
	if json.Unmarshal(definition, &resource) != nil || resource.URI == "" {
		return
	}
	prefix := l.claim(r, resource.URI)
	resource.URI = prefix + resource.URI
	l.resources = append(l.resources, server.ServerResource{Resource: resource, Handler: r.reader(prefix)})
}

func (l *resourceList) addTemplate(r route, definition jsontext.Value) {
	var template protocol.ResourceTemplate
	if json.Unmarshal(definition, &template) != nil || template.URITemplate == nil || template.URITemplate.Template == nil {
		return
	}
	if len(template.URITemplate.Raw()) > longestTemplate {
		return
	}
	prefix := l.claim(r, template.URITemplate.Raw())
	template.URITemplate = protocol.NewResourceTemplate(prefix+template.URITemplate.Raw(), "").URITemplate
	l.templates = append(l.templates, server.ServerResourceTemplate{Template: template, Handler: r.reader(prefix)})
}

func (l *resourceList) claim(r route, address string) (prefix string) {
	if l.taken[address] {
		prefix = strings.ReplaceAll(r.backend.prefix, "_", "-") + "+"
	}
	l.taken[prefix+address] = true
	return prefix
}

func (r route) reader(prefix string) func(context.Context, protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
	return func(ctx context.Context, request protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
		return r.readResource(ctx, strings.TrimPrefix(request.Params.URI, prefix))
	}
}

func hideFallback(_ context.Context, _ any, _ *protocol.ListResourceTemplatesRequest, result *protocol.ListResourceTemplatesResult) {
	result.ResourceTemplates = slices.DeleteFunc(result.ResourceTemplates, func(t protocol.ResourceTemplate) bool {
		return t.Name == fallbackTemplate
	})
}
