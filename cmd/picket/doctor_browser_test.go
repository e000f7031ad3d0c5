package main

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

func TestALauncherScriptIsDatedByItsProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shell")
	for text, want := range map[string]string{
		"#!/bin/sh -e\n\n/usr/lib/chromium/shell \"$@\"\n":                 "/usr/lib/chromium/shell",
		"#!/bin/sh\nexec /opt/shell \"$@\"\n":                              "/opt/shell",
		"#!/bin/sh\n/usr/bin/env | grep x\nexec /opt/$NAME/shell \"$@\"\n": "",
		"\x7fELF\n/opt/shell ":                                             "",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := programBehind(path); got != cmp.Or(want, path) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}
