package homefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// writeUnnamed fills a file that is in no folder, and then links it at name.
func writeUnnamed(name string, fill func(*os.File) error) error {
	file, err := os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, Private)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("/proc/self/fd/%d", file.Fd()), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}
	return errors.Join(err, file.Close())
}
