package proctree

import (
	"bytes"
	"fmt"
	"os/exec"

	"golang.org/x/sys/unix"
)

// tagVariable carries the tag, since macOS does not show another process's limits.
const tagVariable = "STARTED_BY_PICKET="

func startTagged(cmd *exec.Cmd, t tag) error {
	cmd.Env = append(cmd.Environ(), fmt.Sprint(tagVariable, uint64(t)))
	return cmd.Start()
}

func tagOf(id int) (t tag) {
	start, _ := unix.SysctlRaw("kern.procargs2", id) // the arguments, then the environment
	_, value, _ := bytes.Cut(start, []byte("\x00"+tagVariable))
	_, _ = fmt.Sscanf(string(value), "%d", &t)
	return t
}

func processes() []process {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]process, len(rows))
	for i, row := range rows {
		table[i] = process{id: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid), group: int(row.Eproc.Pgid), tag: tagOf(int(row.Proc.P_pid))}
	}
	return table
}
