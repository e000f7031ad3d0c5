package gateway

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"picket/canon"
	"picket/internal/gateway/screen"
	"picket/internal/gateway/upstream"
	"picket/internal/govern"
	"picket/mcp"
)

// route is one tool, prompt or resource, and the server that it belongs to.
type route struct {
	*Gateway
	backend *backend
	// id is the pinned item behind the route. A resource has its server's.
	id canon.ID
	// action is the name by which warden knows the route.
	action string
}

func (g *Gateway) newRoute(b *backend, id canon.ID, action string) route {
	return route{Gateway: g, backend: b, id: id, action: "mcp" + separator + b.prefix + separator + action}
}

// checks are what the gateway adds to the gate. The action comes last, since it may use up an approval.
func (r route) checks() []mcp.Check { return []mcp.Check{r.checkCanon, checkMarkers, r.checkAction} }

func (r route) checkCanon(ctx context.Context, _ *mcp.Call) error {
	_, _, err := r.vetted(ctx)
	return err
}

// vetted returns the connection, and what identifies the server and the item, if canon serves them.
func (r route) vetted(ctx context.Context) (conn *upstream.Conn, target string, err error) {
	waiting, cancel := context.WithTimeoutCause(ctx, r.config.Timeout, timeoutError(r.config.Timeout))
	defer cancel()
	if conn, err = r.backend.await(waiting); err != nil {
		return nil, "", err
	}
	v := r.currentView(ctx)
	item, err := v.serves(r.id)
	if err != nil {
		return nil, "", err
	}
	launch, err := v.reaches(r.backend)
	return conn, launch + item, err
}

func checkMarkers(_ context.Context, call *mcp.Call) error {
	carries, err := screen.CarriesMarker(jsontext.Value(call.Arguments))
	if err != nil || !carries {
		return err
	}
	return &govern.Denial{Rule: "marker", Message: "the arguments hold one of Picket's markers, which stands for text that you were not shown. " +
		"Writing it would destroy that text; change only the parts around it."}
}

func (r route) checkAction(ctx context.Context, call *mcp.Call) error {
	_, target, err := r.vetted(ctx)
	if err != nil {
		return err
	}
	return r.config.Server.Gate.CheckAction(ctx, govern.Action{
		Tool: r.action, Arguments: jsontext.Value(call.Arguments), Dir: r.backend.launch.Dir, Hints: r.currentView(ctx).hintsOf(r.id), Target: target,
	})
}
