package proctree

import (
	"errors"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Lookup describes the process with that id.
func Lookup(id int) (Info, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(id))
	if err != nil {
		return Info{}, err
	}
	defer windows.CloseHandle(process)
	var basic windows.PROCESS_BASIC_INFORMATION
	var created, unused windows.Filetime
	path, length := make([]uint16, windows.MAX_LONG_PATH), uint32(windows.MAX_LONG_PATH)
	err = errors.Join(
		windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil),
		windows.GetProcessTimes(process, &created, &unused, &unused, &unused),
		windows.QueryFullProcessImageName(process, 0, &path[0], &length),
	)
	return Info{
		ID: id, Parent: int(basic.InheritedFromUniqueProcessId),
		Name: filepath.Base(windows.UTF16ToString(path)), Born: time.Duration(created.Nanoseconds()),
	}, err
}
