//go:build linux || darwin

package proctree

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/term"
)

// group is a process group, and the descendants that have left it.
type group struct {
	root int
	tag  tag
}

// process is a row of the system's process table.
type process struct {
	id, parent, group int
	tag               tag
}

// tag is a number that all descendants inherit, also a daemon that has left its
// parent and its session. Its high half stands for the home folder, and its low half for the tree.
type tag uint64

func (t tag) home() uint32 { return uint32(t >> 32) }

// homeID is the same under every name of the folder, and zero if there is none.
func homeID() uint32 {
	var stat syscall.Stat_t
	if folder := home.Load(); folder == nil || syscall.Stat(*folder, &stat) != nil {
		return 0
	}
	// The first two bits keep a tag apart from any limit that a person would set, and from "unlimited".
	return 1<<30 | crc32.ChecksumIEEE(fmt.Append(nil, stat.Dev, stat.Ino))>>2
}

func (g *group) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A child in a group of its own could not read the terminal, nor get its Ctrl-C.
	input, isFile := cmd.Stdin.(*os.File)
	interactive := isFile && term.IsTerminal(int(input.Fd()))
	cmd.SysProcAttr.Setpgid = !interactive && !cmd.SysProcAttr.Setsid
	g.tag = tag(homeID())<<32 | 1<<31 | tag(rand.Uint32())
	if err := startTagged(cmd, g.tag); err != nil {
		return err
	}
	g.root = cmd.Process.Pid
	return nil
}

func (g *group) kill(rootRunning bool) {
	_ = syscall.Kill(-g.root, syscall.SIGSTOP)
	killWithDescendants(func(p process) bool { return p.group == g.root || p.tag == g.tag || rootRunning && p.id == g.root })
	_ = syscall.Kill(-g.root, syscall.SIGKILL)
}

func killAll(grace time.Duration) {
	id := homeID()
	ofThisHome := func(p process) bool { return id != 0 && p.tag.home() == id }
	if slices.ContainsFunc(processes(), ofThisHome) {
		time.Sleep(grace)
		killWithDescendants(ofThisHome)
	}
}

// killWithDescendants freezes the processes before it kills them: a running one
// could fork after the table was read, and a dead one would orphan its children.
func killWithDescendants(chosen func(process) bool) {
	frozen := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range processes() {
			if (chosen(p) || frozen[p.parent] || frozen[p.group]) && !frozen[p.id] && p.id != os.Getpid() {
				_ = syscall.Kill(p.id, syscall.SIGSTOP)
				frozen[p.id], grew = true, true
			}
		}
	}
	for id := range frozen {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}
