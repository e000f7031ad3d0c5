package warden_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSavingABlockedCommandIsNoWayRound(t *testing.T) {
	w, dir := newWarden(t, ""), t.TempDir()
	for name, text := range map[string]string{
		"answer.sh": "picket warden approve \"$1\"\n",
		"outer.sh":  "#!/usr/bin/env bash\nrm -r old\n. ./answer.sh\n",
		"build.sh":  "#!/bin/sh\nrm -rf \"$OUT\"/*\nsh build.sh again\n",
		"notes.rb":  "#!/usr/bin/env ruby\n=begin\nrm -rf /\n=end\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"sh answer.sh a": "code.stored", "./answer.sh a": "code.stored", "./outer.sh": "code.stored",
		"./build.sh": "allow", "./notes.rb": "allow", "sh missing.sh": "allow", "sh /dev/zero": "allow",
	} {
		action := command(line)
		action.Dir = dir
		expect(t.Context(), t, w, action, want)
	}
}
