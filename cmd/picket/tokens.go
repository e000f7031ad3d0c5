package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"

	"picket/internal/homefile"
	"picket/mcp"
)

// tokens returns those of the setting, or else those of the token file.
func (a *app) tokens() ([]mcp.Token, error) {
	source, entries := "PICKET_MCP_TOKEN", splitTokens(a.mcpTokens)
	if len(entries) == 0 && a.mcpTokenFile != "" {
		source = a.mcpTokenFile
		text, err := readTokenFile(a.mcpTokenFile)
		if err != nil {
			return nil, err
		}
		if entries = splitTokens(text); len(entries) == 0 {
			return nil, fmt.Errorf("%s holds no token; remove it to have one made", source)
		}
	}
	tokens, err := mcp.ParseTokens(entries)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return tokens, nil
}

// splitTokens does not split at spaces, which would make each word of a phrase a token.
func splitTokens(text string) []string {
	var entries []string
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// readTokenFile returns the file without its comment lines, and makes it if it is missing.
func readTokenFile(path string) (string, error) {
	if _, err := os.Stat(path); os.IsNotExist(err) {
		if err := homefile.Write(path, []byte(rand.Text()+"\n"), homefile.Private); err != nil {
			return "", err
		}
	}
	text, err := readTextFile(path)
	return regexp.MustCompile(`(?m)^[ \t]*#.*`).ReplaceAllString(string(text), ""), err
}
