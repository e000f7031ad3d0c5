// Package caller names who made a request. Caches, leases and rates belong to a caller.
package caller

import "context"

// Local is the caller that started this process: a stdio client, a person at
// the terminal, or a program that uses the Go API.
const Local = "local"

type key struct{}

// With returns a context whose requests are made by the named caller.
func With(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, key{}, name)
}

// From returns the caller of a request.
func From(ctx context.Context) string {
	if name, ok := ctx.Value(key{}).(string); ok {
		return name
	}
	return Local
}
