package devtools

import (
	"cmp"
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// Object waits for a command that returns an object of the page's.
func (c *Call) Object(ctx context.Context) (proto.RuntimeRemoteObjectID, error) {
	var reply struct {
		Result, Object   struct{ ObjectID proto.RuntimeRemoteObjectID }
		ExceptionDetails *struct{}
	}
	if err := c.Wait(ctx, &reply); err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", ErrScript
	}
	return cmp.Or(reply.Result.ObjectID, reply.Object.ObjectID), nil
}

// MethodCall is the command that calls an object's method. An argument that is
// an object's id stands for that object, and any other travels as JSON.
func MethodCall(object proto.RuntimeRemoteObjectID, method string, byValue bool, args []any) Raw {
	arguments := []map[string]any{{"value": method}}
	for _, arg := range args {
		if id, ok := arg.(proto.RuntimeRemoteObjectID); ok {
			arguments = append(arguments, map[string]any{"objectId": id})
		} else {
			arguments = append(arguments, map[string]any{"value": arg})
		}
	}
	return Raw{Method: "Runtime.callFunctionOn", Params: map[string]any{
		"objectId":            object,
		"functionDeclaration": "function (method, ...args) { return this[method](...args) }",
		"arguments":           arguments,
		"returnByValue":       byValue,
	}}
}
