package deploy

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// direct sends a token, and uses no proxy.
type direct struct{ token string }

func (d direct) client() *http.Client { return &http.Client{Transport: d} }

func (d direct) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+d.token)
	return new(http.Transport).RoundTrip(request)
}

// agent is an MCP client of the deployment.
type agent struct {
	t *testing.T
	*mcp.ClientSession
}

type fields = map[string]any

type answer struct{ Text, Session, Approval string }

func connect(t *testing.T, tokenFile string) agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{
		Endpoint: "http://127.0.0.1:8080/mcp", HTTPClient: direct{strings.TrimSpace(string(readFile(t, tokenFile)))}.client(),
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return agent{t, session}
}

func (a agent) call(tool string, arguments fields) answer {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	structured, _ := result.StructuredContent.(fields)
	session, _ := structured["session"].(string)
	approval, _ := structured["approval"].(string)
	return answer{result.Content[0].(*mcp.TextContent).Text, session, approval}
}

func (a agent) open(address string) (session string) {
	return a.call("picket_open", fields{"url": "http://" + address}).Session
}

func (a agent) click(session, name string) answer {
	return a.call("picket_act", fields{"session": session, "steps": []fields{{"do": "click", "name": name}}})
}
