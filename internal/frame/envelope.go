package frame

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The JSON-RPC error codes for a frame that cannot be used.
const (
	CodeParseError     = -32700
	CodeInvalidRequest = -32600
)

// Envelope is a JSON-RPC 2.0 request, notification or response.
type Envelope struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  jsontext.Value `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   jsontext.Value `json:"error,omitzero"`
}

// Error says why a frame was refused.
type Error struct {
	ID      jsontext.Value // the frame's id, if it has a usable one
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Oversized returns the refusal of a frame that is over MaxBytes.
func Oversized() *Error { return &Error{Code: CodeInvalidRequest, Message: ErrTooLarge.Error()} }

// Reply returns the response that refuses the frame.
func (e *Error) Reply() []byte {
	id := e.ID
	if !isID(id) {
		id = jsontext.Value("null")
	}
	message, _ := jsontext.AppendQuote(nil, e.Message) // it mends invalid UTF-8
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, []byte(id), e.Code, message)
}

// Lenient admits lone surrogates and invalid UTF-8, which real pages hold, as
// U+FFFD. Duplicate names stay refused: two parsers could read them differently.
var Lenient = jsontext.AllowInvalidUTF8(true)

// Parse checks one frame. It refuses malformed JSON, a batch, a duplicate name
// at any depth and an unknown envelope field.
func Parse(data []byte) (*Envelope, *Error) {
	var parsed struct {
		Envelope
		Unknown map[string]jsontext.Value `json:",embed"`
	}
	err := json.Unmarshal(data, &parsed, Lenient)
	refuse := func(code int, message string) (*Envelope, *Error) {
		return nil, &Error{ID: parsed.ID, Code: code, Message: message}
	}
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return refuse(CodeInvalidRequest, "the frame has an object with a duplicate name")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return refuse(CodeParseError, fmt.Sprintf("the frame is not valid JSON at byte %d", syntax.ByteOffset))
	}
	if err != nil {
		return refuse(CodeInvalidRequest, "the frame must be one JSON-RPC object")
	}
	for name := range parsed.Unknown {
		return refuse(CodeInvalidRequest, fmt.Sprintf("unknown envelope field %.40q", name))
	}
	if fault := parsed.fault(); fault != "" {
		return refuse(CodeInvalidRequest, fault)
	}
	return &parsed.Envelope, nil
}

func (e *Envelope) fault() string {
	isResponse := e.Result != nil || e.Error != nil
	switch {
	case e.Version != "2.0":
		return `the field "jsonrpc" must be "2.0"`
	case isResponse == (e.Method != ""):
		return `a frame has either a "method", or a "result" or "error"`
	case !isResponse && e.ID != nil && !isID(e.ID):
		return `the field "id" must be a string or a number`
	}
	return ""
}

func isID(id jsontext.Value) bool { return id.Kind() == '"' || id.Kind() == '0' }
