package proctree

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// tagLimit carries the tag. Linux has not enforced this limit since 2.4, and unlike
// a variable it survives a cleared environment and a rewritten process title.
const tagLimit = unix.RLIMIT_LOCKS

var tagging sync.Mutex

// startTagged holds the tag itself while it forks, so that the child has it from its first instruction.
func startTagged(cmd *exec.Cmd, t tag) error {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	tagging.Lock()
	defer tagging.Unlock()
	var own unix.Rlimit
	if unix.Getrlimit(tagLimit, &own) == nil && unix.Setrlimit(tagLimit, &unix.Rlimit{Cur: uint64(t), Max: own.Max}) == nil {
		defer func() { _ = unix.Setrlimit(tagLimit, &own) }()
	}
	return cmd.Start()
}

func tagOf(id int) tag {
	var limit unix.Rlimit
	_ = unix.Prlimit(id, tagLimit, nil, &limit) // Another user's process has none that matters.
	return tag(limit.Cur)
}

func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var table []process
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue
		}
		// The program's name comes first, in brackets, and may itself hold any character.
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		p, state := process{id: id, tag: tagOf(id)}, ""
		if _, err := fmt.Sscan(string(afterName), &state, &p.parent, &p.group); err == nil {
			table = append(table, p)
		}
	}
	return table
}
