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

// daemon leaves its parent, its session and its environment before it is ready.
const daemon = `{ env -i setsid --fork sh -c 'exec sleep 600 >&3' | cat; } 3>&1; echo ready; `

func TestDescendantsEnd(t *testing.T) {
	proctree.SetHome(t.TempDir())
	for name, c := range map[string]struct {
		script string
		kill   func(*proctree.Tree)
	}{
		"grandchild":                      {`sh -c 'sleep 600 & echo ready; wait' & wait`, (*proctree.Tree).Kill},
		"in a session of its own":         {`setsid sh -c 'sleep 600 & echo ready; wait' & wait`, (*proctree.Tree).Kill},
		"forking all the while":           {`echo ready; while :; do setsid sleep 600 & sleep 0.01; done`, (*proctree.Tree).Kill},
		"left behind by its parent":       {`sleep 600 & echo ready`, nil},
		"a daemon":                        {daemon + "sleep 600", (*proctree.Tree).Kill},
		"a daemon whose parent has ended": {daemon, nil},
		"without the owner's help":        {daemon + "sleep 600", func(*proctree.Tree) { proctree.KillAll(0) }},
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
			if c.kill != nil {
				c.kill(tree)
			}
			if err := tree.Wait(); (err != nil) != (c.kill != nil) {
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
