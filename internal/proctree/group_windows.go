package proctree

import (
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, whose processes end when its last handle closes.
type group struct {
	job windows.Handle
}

func (g *group) start(cmd *exec.Cmd) (err error) {
	if g.job, err = newJob(); err != nil {
		return err
	}
	if err = cmd.Start(); err != nil {
		g.kill(false)
		return err
	}
	if err = g.adopt(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.kill(false)
	}
	return err
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

func (g *group) adopt(id int) error {
	child, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(id))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(child) }()
	return windows.AssignProcessToJobObject(g.job, child)
}

func (g *group) kill(bool) {
	_ = windows.CloseHandle(g.job)
}

// killAll has nothing to do: no process can leave its job, nor outlive the job's owner.
func killAll(time.Duration) {}
