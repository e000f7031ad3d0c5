package gateway

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"picket/canon"
	"picket/internal/caller"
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
func (r route) checks() []mcp.Check { return []mcp.Check{r.checkCanon, r.checkAction} }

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

// access reads a call for the file or record that it touches, on behalf of its caller alone.
func (r route) access(ctx context.Context, call *mcp.Call) screen.Access {
	return screen.NewAccess(r.backend.prefix+" "+caller.From(ctx), r.id.Name, jsontext.Value(call.Arguments))
}

// restored returns a call's arguments, with the text of each marker put back.
func (r route) restored(access screen.Access) (jsontext.Value, error) {
	arguments, err := r.ledger.Restore(access)
	if errors.Is(err, screen.ErrStrayMarker) {
		return nil, &govern.Denial{Rule: "marker", Message: err.Error() + "."}
	}
	return arguments, err
}

// checkAction judges the arguments with their markers, so that no question shows what was taken out.
func (r route) checkAction(ctx context.Context, call *mcp.Call) error {
	_, target, err := r.vetted(ctx)
	if err != nil {
		return err
	}
	access := r.access(ctx, call)
	if _, err := r.restored(access); err != nil {
		return err
	}
	var loss string
	if dropped := r.ledger.Dropped(access); len(dropped) > 0 {
		loss = fmt.Sprintf("would erase %d passage(s) or value(s) that the agent was not shown, such as %s; keeping their markers keeps them", len(dropped), dropped[0])
	}
	return r.config.Server.Gate.CheckAction(ctx, govern.Action{
		Tool: r.action, Arguments: jsontext.Value(call.Arguments), Dir: r.backend.launch.Dir, Hints: r.currentView(ctx).hintsOf(r.id), Target: target,
		Loss: loss,
	})
}
