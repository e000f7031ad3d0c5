package upstream

import (
	"os/exec"
	"path/filepath"

	"picket/canon"
)

// programPath looks for the command on the server's own PATH, as clients do.
// One that is not there is left to be looked for on Picket's.
func programPath(launch canon.Launch) string {
	if filepath.Base(launch.Command) != launch.Command {
		return launch.Command
	}
	for _, folder := range filepath.SplitList(launch.Env["PATH"]) {
		// A relative folder would let the current project choose the program.
		if path, err := exec.LookPath(filepath.Join(folder, launch.Command)); filepath.IsAbs(folder) && err == nil {
			return path
		}
	}
	return launch.Command
}
