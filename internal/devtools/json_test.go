package devtools

import (
	standard "encoding/json"
	"strings"
	"testing"

	v2 "github.com/go-json-experiment/json"
	"github.com/segmentio/encoding/json"
)

// BenchmarkDecoding says why this package has a JSON library of its own. Every message is decoded
// twice, as an envelope and as its content, and the largest hold a page's whole tree in one string.
func BenchmarkDecoding(b *testing.B) {
	tree, _ := standard.Marshal(strings.Repeat("E12\bAhref\f/manual/tides.html\bTHigh water is at noon, and the boat leaves then.\b)\b", 12_000))
	messages := map[string]string{
		"tree": `{"id":7,"sessionId":"5F3A","result":{"result":{"type":"string","value":` + string(tree) + `}}}`,
		"event": `{"method":"Network.responseReceived","sessionId":"5F3A","result":{"requestId":"12.7","type":"Script","response":{"status":200,"headers":{` +
			`"Content-Type":"text/javascript","Date":"Sat, 02 Jan 2027 12:00:00 GMT"},"timing":[` + strings.Repeat("1204.331,", 60) + `0]}}}`,
	}
	libraries := map[string]func([]byte, any) error{
		"segmentio": func(text []byte, into any) error {
			_, err := json.Parse(text, into, json.DontCopyRawMessage)
			return err
		},
		"standard": standard.Unmarshal,
		"v2":       func(text []byte, into any) error { return v2.Unmarshal(text, into, v2.MatchCaseInsensitiveNames(true)) },
	}
	for kind, text := range messages {
		for name, decode := range libraries {
			b.Run(kind+"/"+name, func(b *testing.B) {
				line := []byte(text)
				for b.Loop() {
					var envelope message
					var content struct {
						Type   string
						Result struct{ Value string }
					}
					if decode(line, &envelope) != nil || decode(envelope.Result, &content) != nil || content.Type+content.Result.Value == "" {
						b.Fatal("not decoded")
					}
				}
			})
		}
	}
}
