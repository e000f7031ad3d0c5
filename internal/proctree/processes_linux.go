package proctree

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

func dieWithParent(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGKILL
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
		p, state := process{id: id}, ""
		if _, err := fmt.Sscan(string(afterName), &state, &p.parent, &p.group); err == nil {
			table = append(table, p)
		}
	}
	return table
}
