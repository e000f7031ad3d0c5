package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"picket/mcp"
)

func TestCommentsInATokenFileAreNoTokens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	text := "\ufeff# build, test\r\nci:first \r\n\r\n  #old:revoked\r\ndesk:sec#ond, third"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := (&app{settings: settings{mcpTokenFile: path}}).tokens()
	want, _ := mcp.ParseTokens([]string{"ci:first", "desk:sec#ond", "third"})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTheWordsOfAPhraseAreNoTokens(t *testing.T) {
	for _, text := range []string{"my long phrase", "ci = first", "ci:first # for builds", "Bearer first"} {
		if _, err := (&app{settings: settings{mcpTokens: text}}).tokens(); err == nil || !strings.Contains(err.Error(), "white space") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
