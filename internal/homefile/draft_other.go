//go:build !linux

package homefile

import (
	"errors"
	"os"
)

func writeUnnamed(string, func(*os.File) error) error { return errors.ErrUnsupported }
