package proctree

import (
	"time"

	"golang.org/x/sys/unix"
)

// Lookup describes the process with that id.
func Lookup(id int) (Info, error) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return Info{}, err
	}
	return Info{
		ID: id, Parent: int(row.Eproc.Ppid),
		Name: unix.ByteSliceToString(row.Proc.P_comm[:]), Born: time.Duration(row.Proc.P_starttime.Nano()),
	}, nil
}
