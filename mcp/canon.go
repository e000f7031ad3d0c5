package mcp

import (
	"context"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/canon"
	"picket/internal/audit"
)

const scanTimeLimit = 30 * time.Second

// CanonTools returns canon_scan. It takes text only, so it reads no file and starts no server.
func CanonTools(scanner *canon.Scanner) []Tool {
	definition := protocol.NewTool("canon_scan",
		protocol.WithToolTitle("Vet tools before they load"),
		protocol.WithDescription("Check an MCP tool list, one tool, an mcpServers config or a SKILL.md for poisoning: "+
			"hidden text, planted orders and look-alike names. Findings give the place and kind, never the hostile text."),
		protocol.WithReadOnlyHintAnnotation(true),
		protocol.WithDestructiveHintAnnotation(false),
		protocol.WithIdempotentHintAnnotation(true),
		protocol.WithOpenWorldHintAnnotation(false),
		protocol.WithString("manifest", protocol.Required(), protocol.Description("The JSON, or the text of the SKILL.md.")),
	)
	type arguments struct {
		Manifest string `json:"manifest"`
	}
	return []Tool{NewTool(definition, func(ctx context.Context, in arguments) (Answer, error) {
		manifest, err := canon.Parse([]byte(in.Manifest))
		if err != nil {
			return Answer{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, scanTimeLimit)
		defer cancel()
		findings, err := scanner.Scan(ctx, manifest.Items)
		report := canon.NewReport(findings)
		return Answer{Structured: report, Outcome: audit.Entry{Decision: report.Verdict}}, err
	})}
}
