package proctree_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"picket/internal/proctree"
)

func TestDescendantsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		kill   bool
	}{
		"grandchild":                {`sh -c 'sleep 600 & echo ready; wait' & wait`, true},
		"in a session of its own":   {`setsid sh -c 'sleep 600 & echo ready; wait' & wait`, true},
		"forking all the while":     {`echo ready; while :; do setsid sleep 600 & sleep 0.01; done`, true},
		"left behind by its parent": {`sleep 600 & echo ready`, false},
	} {
		t.Run(name, func(t *testing.T) {
			output, input, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer output.Close()
			cmd := exec.Command("sh", "-c", c.script)
			cmd.Stdout = input
			tree, err := proctree.Start(cmd)
			input.Close()
			if err != nil {
				t.Fatal(err)
			}
			_ = output.SetReadDeadline(time.Now().Add(30 * time.Second))
			if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			if c.kill {
				tree.Kill()
			}
			if err := tree.Wait(); (err != nil) != c.kill {
				t.Errorf("Wait = %v", err)
			}
			// Every descendant holds the pipe, so it ends only when they all have.
			if _, err := io.ReadAll(output); err != nil {
				t.Errorf("a descendant lives on: %v", err)
			}
		})
	}
}

func TestAMissingProgramIsAnError(t *testing.T) {
	if _, err := proctree.Start(exec.Command("/no/such/program")); err == nil {
		t.Error("no error")
	}
}
