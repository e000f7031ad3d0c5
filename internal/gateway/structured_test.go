package gateway_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestScreenedStructuredContentHasItsNoteAndFitsItsSchema(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	f.write(t, "tools", `{"name":"get_reply","inputSchema":{"type":"object"},"outputSchema":{"type":"object","additionalProperties":false,`+
		`"properties":{"key":{"$ref":"#/$defs/key"},"next":{"$ref":"#"}},"$defs":{"key":{"type":"string","pattern":"^ghp_"}}}}`)
	c, _ := serveFake(t, f)
	tools, err := c.ListTools(t.Context(), nil)
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("listed.json", tools.Tools[0].OutputSchema))
	schema, err := compiler.Compile("listed.json")
	must(t, err)
	for _, test := range []struct {
		content, want string
		fits          bool
	}{
		{`{"next":{"key":"ghp_1"}}`, `{"next":{"key":"ghp_1"}}`, true},
		{`{"key":"other"}`, `{"key":"other"}`, false},
		{`{"key":"` + token + `"}`, "1 value(s) redacted", true},
		{`{"picket_note":7,"key":"` + token + `"}`, "1 value(s) redacted", true},
	} {
		f.write(t, "reply", resultFrame(`{"content":[],"structuredContent":`+test.content+`}`))
		result, err := c.CallTool(t.Context(), call("fake__get_reply", `{}`))
		must(t, err)
		got := asJSON(result.StructuredContent)
		var content any
		must(t, json.Unmarshal([]byte(got), &content))
		if err := schema.Validate(content); !strings.Contains(got, test.want) || (err == nil) != test.fits {
			t.Errorf("%s became %s: %v", test.content, got, err)
		}
	}
}
