package mcp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/audit"
	"picket/internal/frame"
)

// Tool is a tool that a Server offers.
type Tool struct {
	Definition protocol.Tool
	// Checks are the gate's further checks for this tool.
	Checks []Check
	// Run runs a call that the gate has admitted. Its error becomes a tool error.
	Run func(context.Context, *Call) (*protocol.CallToolResult, error)
}

// Answer is what one of Picket's own tools found.
type Answer struct {
	// Structured is the structured content. Its JSON is the text too, unless Text is set.
	Structured any
	Text       string
	// Image, if set, goes with Text in place of Structured, which some clients would show alone.
	Image     []byte
	ImageType string
	// Failed makes it a tool error that still has its content.
	Failed bool
	// Outcome, if it has a Decision, goes to the audit trail before the answer leaves.
	Outcome audit.Entry
}

// NewTool returns a tool whose arguments are decoded into In by its json tags.
// A call with an unknown, mistyped or missing argument does not reach run.
func NewTool[In any](definition protocol.Tool, run func(context.Context, In) (Answer, error)) Tool {
	definition.InputSchema.AdditionalProperties = false
	return Tool{
		Definition: definition,
		Run: func(ctx context.Context, call *Call) (*protocol.CallToolResult, error) {
			var in In
			if err := decodeArguments(call.Arguments, &in, definition.InputSchema); err != nil {
				return nil, err
			}
			answer, err := run(ctx, in)
			if err != nil {
				return nil, err
			}
			if answer.Outcome.Decision != "" {
				call.Outcome = answer.Outcome
			}
			return answer.result()
		},
	}
}

func (a Answer) result() (*protocol.CallToolResult, error) {
	if a.Image != nil {
		return protocol.NewToolResultImage(a.Text, base64.StdEncoding.EncodeToString(a.Image), a.ImageType), nil
	}
	structured, err := json.Marshal(a.Structured, frame.Lenient, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	if a.Text == "" {
		a.Text = string(structured)
	}
	result := protocol.NewToolResultText(a.Text)
	result.RawStructuredContent, result.IsError = structured, a.Failed
	return result, nil
}

func decodeArguments(arguments []byte, into any, schema protocol.ToolInputSchema) error {
	err := json.Unmarshal(arguments, into, frame.Lenient, json.RejectUnknownMembers(true), json.WithUnmarshalers(json.UnmarshalFunc(decodeInteger)))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return argumentError(semantic, schema)
	}
	if err != nil || len(schema.Required) == 0 {
		return err
	}
	var given map[string]jsontext.Value
	if err := json.Unmarshal(arguments, &given, frame.Lenient); err != nil {
		return err
	}
	for _, name := range schema.Required {
		if value := given[name]; value == nil || value.Kind() == 'n' {
			return fmt.Errorf("the argument %q is required", name)
		}
	}
	return nil
}

// decodeInteger takes 5.0 and 5e3 too, as JSON Schema does. Some clients hold every number as a float.
func decodeInteger(text []byte, into *int) error {
	var number float64
	if err := json.Unmarshal(text, &number); err != nil {
		return err
	}
	return json.Unmarshal(strconv.AppendFloat(nil, number, 'f', -1, 64), into)
}

func argumentError(err *json.SemanticError, schema protocol.ToolInputSchema) error {
	for name := range err.JSONPointer.Tokens() {
		property, known := schema.Properties[name].(map[string]any)
		if !known {
			names := slices.Sorted(maps.Keys(schema.Properties))
			return fmt.Errorf("unknown argument %.40q; this tool takes: %s", name, strings.Join(names, ", "))
		}
		return fmt.Errorf("the argument %q does not fit its schema (type: %v)", name, property["type"])
	}
	return errors.New("the arguments must be a JSON object")
}
