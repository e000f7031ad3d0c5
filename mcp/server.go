// Package mcp serves Picket's tools over the Model Context Protocol. Every frame
// is checked on its way in, every call passes one Gate, and every byte leaves
// through one outlet, which scrubs it.
package mcp

import (
	"context"
	"errors"
	"log/slog"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Config describes a Server.
type Config struct {
	Name, Version string
	Gate          *Gate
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
}

// NewServer returns a server with the given tools.
func NewServer(config Config, tools ...Tool) *Server {
	s := &Server{config: config}
	s.intake.addHooks(&config.Hooks)
	config.Hooks.AddOnError(s.recordUnknown)
	options := []server.ServerOption{server.WithToolCapabilities(false), server.WithLogging(), server.WithHooks(&config.Hooks)}
	s.core = server.NewMCPServer(config.Name, config.Version, append(options, config.Options...)...)
	s.SetTools(tools...)
	return s
}

// Core returns the mcp-go server, for prompts, resources and requests to the
// client. Handlers that are added to it must pass the Gate themselves.
func (s *Server) Core() *server.MCPServer { return s.core }

// SetTools replaces the server's tools.
func (s *Server) SetTools(tools ...Tool) {
	gated := make([]server.ServerTool, len(tools))
	for i, tool := range tools {
		gated[i] = server.ServerTool{Tool: tool.Definition, Handler: s.handlerFor(tool)}
	}
	s.core.SetTools(gated...)
}

func (s *Server) handlerFor(tool Tool) server.ToolHandlerFunc {
	checks := append([]Check{takesObject}, tool.Checks...)
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		call := &Call{Name: tool.Definition.Name, Arguments: request.Params.RawArguments, Request: request}
		if len(call.Arguments) == 0 || string(call.Arguments) == "null" {
			call.Arguments = []byte("{}")
		}
		var result *protocol.CallToolResult
		err := s.config.Gate.Pass(s.withProgress(ctx, request), call, checks, func(ctx context.Context) (err error) {
			result, err = tool.Run(ctx, call)
			return err
		})
		if denial, ok := errors.AsType[*Denial](err); ok && denial.Result != nil {
			return denial.Result, nil
		}
		if err == nil {
			err = holdLargeParts(ctx, result)
		}
		if err != nil {
			return protocol.NewToolResultError(err.Error()), nil
		}
		return result, nil
	}
}

func takesObject(_ context.Context, call *Call) error {
	if call.Arguments[0] != '{' {
		return &Denial{Rule: "arguments", Message: "the arguments must be a JSON object"}
	}
	return nil
}

// recordUnknown takes a request that mcp-go has refused through the gate, for its
// record. The name is the caller's own text, so it is left out.
func (s *Server) recordUnknown(ctx context.Context, _ any, _ protocol.MCPMethod, _ any, err error) {
	deny := func(context.Context, *Call) error { return &Denial{Rule: "unknown"} }
	for name, notFound := range map[string]error{
		"unknown_tool": server.ErrToolNotFound, "unknown_prompt": server.ErrPromptNotFound, "unknown_resource": server.ErrResourceNotFound,
	} {
		if errors.Is(err, notFound) {
			_ = s.config.Gate.Pass(ctx, &Call{Name: name}, []Check{deny}, nil) // it can only deny
		}
	}
}
