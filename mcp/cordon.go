package mcp

import (
	"context"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/cordon"
)

type redactArguments struct {
	Text string   `json:"text"`
	Sets []string `json:"sets"`
}

// CordonTools returns cordon_redact. It keeps no mapping, so no tool can give the values back.
func CordonTools() []Tool {
	definition := protocol.NewTool("cordon_redact",
		protocol.WithToolTitle("Redact personal data and secrets"),
		protocol.WithDescription("Replace names, addresses, emails, phones, ids, cards and credentials in a text with "+
			"placeholders such as [EMAIL_1], before the text is sent or stored. Everything else stays as it is."),
		protocol.WithReadOnlyHintAnnotation(true),
		protocol.WithDestructiveHintAnnotation(false),
		protocol.WithIdempotentHintAnnotation(true),
		protocol.WithOpenWorldHintAnnotation(false),
		protocol.WithString("text", protocol.Required(), protocol.Description("The text to redact.")),
		protocol.WithArray("sets", protocol.WithStringEnumItems([]string{"pii", "pci", "secrets", "phi"}),
			protocol.Description("What to remove. Default: pii, pci and secrets. phi is medical record numbers and dates.")),
	)
	return []Tool{NewTool(definition, func(_ context.Context, arguments redactArguments) (Answer, error) {
		sets, err := cordon.ParseSets(arguments.Sets)
		if err != nil {
			return Answer{}, err
		}
		result, err := cordon.Redact(arguments.Text, sets)
		return Answer{Structured: result}, err
	})}
}
