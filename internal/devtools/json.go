package devtools

import (
	"github.com/go-json-experiment/json"
	v1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions are those that rod's types are written for, less a second pass over each message.
var jsonOptions = json.JoinOptions(v1.DefaultOptionsV1(), v1.ReportErrorsWithLegacySemantics(false))

func encode(value any) ([]byte, error) { return json.Marshal(value, jsonOptions) }

func decode(text []byte, into any) error { return json.Unmarshal(text, into, jsonOptions) }
