package proctree

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent does nothing: macOS has no such signal.
func dieWithParent(*syscall.SysProcAttr) {}

func processes() []process {
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]process, len(rows))
	for i, row := range rows {
		table[i] = process{id: int(row.Proc.P_pid), parent: int(row.Eproc.Ppid), group: int(row.Eproc.Pgid)}
	}
	return table
}
