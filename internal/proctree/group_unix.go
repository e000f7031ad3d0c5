//go:build linux || darwin

package proctree

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/term"
)

// group is a process group, and the descendants that have left it.
type group struct {
	root int
}

// process is a row of the system's process table.
type process struct {
	id, parent, group int
}

func (g *group) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A child in a group of its own could not read the terminal, nor get its Ctrl-C.
	input, isFile := cmd.Stdin.(*os.File)
	interactive := isFile && term.IsTerminal(int(input.Fd()))
	cmd.SysProcAttr.Setpgid = !interactive && !cmd.SysProcAttr.Setsid
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return err
	}
	g.root = cmd.Process.Pid
	return nil
}

// kill freezes the tree before it kills it: a running member could fork after
// the table was read, and a dead one would orphan its children.
func (g *group) kill(rootRunning bool) {
	if err := syscall.Kill(-g.root, syscall.SIGSTOP); err != nil && !rootRunning {
		return
	}
	frozen := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range processes() {
			member := p.group == g.root || frozen[p.parent] || frozen[p.group] || (rootRunning && p.id == g.root)
			if member && !frozen[p.id] {
				_ = syscall.Kill(p.id, syscall.SIGSTOP)
				frozen[p.id], grew = true, true
			}
		}
	}
	_ = syscall.Kill(-g.root, syscall.SIGKILL)
	for id := range frozen {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}
