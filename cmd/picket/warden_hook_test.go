package main

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestTheHookDeniesWhenClosingFails(t *testing.T) {
	a := &app{}
	closed := false
	a.onClose(func() error { closed = true; return errors.New("the disk failed") })
	root := rootCommand(a)
	root.SetArgs([]string{"warden", "hook", "--home", t.TempDir()})
	root.SetIn(strings.NewReader(`{"tool_name": "Bash", "tool_input": {"command": "ls"}}`))
	root.SetOut(io.Discard)
	if err := root.ExecuteContext(t.Context()); !errors.Is(err, hookRefusal) || !closed {
		t.Errorf("got %v, want the status that denies", err)
	}
}
