// Package mcp serves Picket's tools over the Model Context Protocol. Every frame
// is checked on its way in, every call passes the gate, and every byte leaves
// through one outlet, which scrubs it.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"

	"picket/internal/govern"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Config describes a Server.
type Config struct {
	Name, Version string
	Gate          *govern.Gate
	Log           *slog.Logger
	// Scrub removes secrets from everything that the server writes.
	Scrub func([]byte) []byte
	// Hooks and Options are passed on to mcp-go.
	Hooks   server.Hooks
	Options []server.ServerOption
}

// Server is an MCP server, to be served on stdio or over HTTP.
type Server struct {
	config Config
	core   *server.MCPServer
	intake intake
	// asked holds the questions that are being put through a client, by their request states.
	asked sync.Map
}

// NewServer returns a server with the given tools.
func NewServer(config Config, tools ...Tool) *Server {
	s := &Server{config: config}
	s.intake.addHooks(&config.Hooks)
	addDispatchHooks(&config.Hooks)
	config.Hooks.AddOnError(s.recordUnknown)
	options := []server.ServerOption{server.WithToolCapabilities(false), server.WithLogging(), server.WithHooks(&config.Hooks)}
	s.core = server.NewMCPServer(config.Name, config.Version, append(options, config.Options...)...)
	s.SetTools(tools...)
	return s
}

// Core returns the mcp-go server, for prompts, resources and requests to the
// client. Handlers that are added to it must call Pass themselves.
func (s *Server) Core() *server.MCPServer { return s.core }

// SetTools replaces the server's tools.
func (s *Server) SetTools(tools ...Tool) {
	gated := make([]server.ServerTool, len(tools))
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Definition.Name
		gated[i] = server.ServerTool{Tool: tool.Definition, Handler: s.handlerFor(tool)}
	}
	if s.config.Gate.Client == govern.Parent {
		_ = s.config.Gate.NoteTools(context.Background(), names) // Without this, the hook only asks more.
	}
	s.core.SetTools(gated...)
}

func (s *Server) handlerFor(tool Tool) server.ToolHandlerFunc {
	checks := append([]Check{takesObject}, tool.Checks...)
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		call := &Call{Call: govern.Call{Name: tool.Definition.Name}, Arguments: request.Params.RawArguments, Request: request}
		if len(call.Arguments) == 0 || string(call.Arguments) == "null" {
			call.Arguments = []byte("{}")
		}
		answered, err := s.takeAnswer(ctx, call)
		var result *protocol.CallToolResult
		if err == nil {
			err = s.Pass(s.withProgress(ctx, request), call, checks, func(ctx context.Context) (err error) {
				result, err = tool.Run(ctx, call)
				return err
			})
		}
		pending, waits := errors.AsType[*govern.Pending](err)
		switch {
		case (err == nil || waits) && call.Pending() != nil && (answered || request.Params.RequestState == "") && canElicit(ctx):
			return s.elicit(ctx, call), nil
		case waits:
			return waitingResult(pending, tool.Definition)
		case err != nil:
			return protocol.NewToolResultError(err.Error()), nil
		}
		return result, nil
	}
}

// Call is one request on its way through the gate.
type Call struct {
	govern.Call
	// Arguments is a JSON object. Read it rather than the Request's arguments.
	Arguments json.RawMessage
	Request   protocol.CallToolRequest
}

// Check admits a call by returning nil. Any error denies it.
type Check func(context.Context, *Call) error

// Pass runs a call if the gate and the given checks admit it.
func (s *Server) Pass(ctx context.Context, call *Call, checks []Check, run func(context.Context) error) error {
	call.Check = func(ctx context.Context) error {
		for _, check := range checks {
			if err := check(ctx, call); err != nil {
				return err
			}
		}
		return nil
	}
	return s.config.Gate.Pass(ctx, &call.Call, run)
}

func takesObject(_ context.Context, call *Call) error {
	if call.Arguments[0] != '{' {
		return &govern.Denial{Rule: "arguments", Message: "the arguments must be a JSON object"}
	}
	return nil
}

// recordUnknown takes a request that mcp-go has refused through the gate, for its
// record. The name is the caller's own text, so it is left out.
func (s *Server) recordUnknown(ctx context.Context, _ any, _ protocol.MCPMethod, _ any, err error) {
	deny := func(context.Context, *Call) error { return &govern.Denial{Rule: "unknown"} }
	for name, notFound := range map[string]error{
		"unknown_tool": server.ErrToolNotFound, "unknown_prompt": server.ErrPromptNotFound, "unknown_resource": server.ErrResourceNotFound,
	} {
		if errors.Is(err, notFound) {
			_ = s.Pass(ctx, &Call{Call: govern.Call{Name: name}}, []Check{deny}, nil) // it can only deny
		}
	}
}
