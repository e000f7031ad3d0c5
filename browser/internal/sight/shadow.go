package sight

import (
	"bytes"
	"context"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// No script can reach a closed shadow root, or the one in which the browser draws
// a form field's text. The protocol can, and hands them to the collector.

const (
	// describeDepth keeps a reply within the nesting that the protocol allows.
	describeDepth = 40
	// maxFields bounds the round trips for one frame. Later fields read as empty.
	maxFields = 2000
)

// described is the part of the protocol's DOM.Node that leads to shadow roots.
type described struct {
	BackendNodeID  proto.DOMBackendNodeID
	ChildNodeCount int
	ShadowRootType proto.DOMShadowRootType
	Children       []described
	ShadowRoots    []described
	PseudoType     string
	PseudoElements []described
}

// startMarkup asks for the frame's markup. Of all that shows closed roots, empty
// ones too, that is by far the cheapest.
func (s *script) startMarkup() *devtools.Call {
	return s.Session.Start(devtools.Raw{Method: "DOM.getOuterHTML", Params: map[string]any{"objectId": s.document, "includeShadowDOM": true}})
}

// closedRootSign finds a closed root in a reply without the cost of decoding it.
type closedRootSign bool

func (found *closedRootSign) UnmarshalJSON(reply []byte) error {
	*found = closedRootSign(bytes.Contains(reply, []byte(`shadowrootmode=\"closed\"`)))
	return nil
}

// openClosedRoots gives the collector the frame's closed roots, if its markup shows any.
func (s *script) openClosedRoots(ctx context.Context, markup *devtools.Call) (found bool, err error) {
	var sign closedRootSign
	if err := markup.Wait(ctx, &sign); err != nil || !sign {
		return false, err
	}
	ids, err := s.closedRootsBelow(ctx, proto.DOMDescribeNode{ObjectID: s.document})
	if err != nil {
		return false, err
	}
	roots, err := s.resolve(ctx, ids)
	if err != nil {
		return false, err
	}
	return len(roots) > 0, s.call(ctx, nil, "addClosedRoots", roots...)
}

func (s *script) closedRootsBelow(ctx context.Context, request proto.DOMDescribeNode) ([]proto.DOMBackendNodeID, error) {
	depth := describeDepth
	request.Depth, request.Pierce = &depth, true
	var reply struct{ Node described }
	if err := s.Session.Do(ctx, request, &reply); err != nil {
		return nil, err
	}
	var roots []proto.DOMBackendNodeID
	for pending := []described{reply.Node}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n.ShadowRootType == proto.DOMShadowRootTypeUserAgent {
			continue
		}
		if n.ShadowRootType == proto.DOMShadowRootTypeClosed {
			roots = append(roots, n.BackendNodeID)
		}
		if n.ChildNodeCount > 0 && n.Children == nil && n.BackendNodeID != reply.Node.BackendNodeID {
			deeper, err := s.closedRootsBelow(ctx, proto.DOMDescribeNode{BackendNodeID: n.BackendNodeID})
			if err != nil {
				return nil, err
			}
			roots = append(roots, deeper...)
			continue
		}
		pending = append(append(pending, n.ShadowRoots...), n.Children...)
	}
	return roots, nil
}

// walkFields adds to the tree what the browser draws in the frame's fields.
func (f *frame) walkFields(ctx context.Context) error {
	s := f.script
	fields, err := s.describeAll(ctx, "fields", maxFields)
	if err != nil {
		return err
	}
	var ids []proto.DOMBackendNodeID
	for _, field := range fields {
		for _, root := range field.ShadowRoots {
			ids = append(ids, root.BackendNodeID)
		}
	}
	roots, err := s.resolve(ctx, ids)
	if err != nil {
		return err
	}
	var records string
	if err := s.call(ctx, &records, "walkFields", roots...); err != nil {
		return err
	}
	return f.read(records)
}

// describeAll has the protocol describe the elements that a method of the collector lists.
func (s *script) describeAll(ctx context.Context, method string, args ...any) ([]described, error) {
	list, err := s.Session.Start(s.request(method, false, args)).Object(ctx)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result []struct{ Value struct{ ObjectID handle } }
	}
	if err := s.Session.Do(ctx, proto.RuntimeGetProperties{ObjectID: list, OwnProperties: true}, &reply); err != nil {
		return nil, err
	}
	var calls []*devtools.Call
	for _, property := range reply.Result {
		if property.Value.ObjectID != "" { // or it is the length
			calls = append(calls, s.Session.Start(proto.DOMDescribeNode{ObjectID: property.Value.ObjectID, Depth: new(int), Pierce: true}))
		}
	}
	elements := make([]described, len(calls))
	for i, call := range calls {
		if err := call.Wait(ctx, &struct{ Node *described }{&elements[i]}); err != nil {
			return nil, err
		}
	}
	return elements, nil
}

// resolve returns handles to nodes in the script's world.
func (s *script) resolve(ctx context.Context, ids []proto.DOMBackendNodeID) ([]any, error) {
	var calls []*devtools.Call
	for _, id := range ids {
		calls = append(calls, s.Session.Start(proto.DOMResolveNode{BackendNodeID: id, ExecutionContextID: s.world}))
	}
	var handles []any
	for _, call := range calls {
		node, err := call.Object(ctx)
		if err != nil {
			return nil, err
		}
		handles = append(handles, node)
	}
	return handles, nil
}
