package warden

import (
	"context"
	"os"
	"os/exec"
	"path"
	"time"
)

// repositoryOf returns the top folder of the git repository that holds a path, or else the path.
func repositoryOf(name string) (top string, found bool) {
	for top = name; top != path.Dir(top); top = path.Dir(top) {
		if _, err := os.Lstat(top + "/.git"); err == nil {
			return top, true
		}
	}
	return name, false
}

const gitTimeout = 2 * time.Second

// gitKeeps reports whether git tracks a file that the pattern matches or that lies beneath a
// match, or with untracked, whether it would offer to add one. Any failure counts as a yes.
func gitKeeps(repository, pattern string, untracked bool) bool {
	// The file monitor is the only program that a repository's own settings could make ls-files start.
	args := []string{"-c", "core.fsmonitor=false", "-C", repository, "ls-files", "--cached"}
	if untracked {
		args = append(args, "--others", "--exclude-standard")
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	files, err := exec.CommandContext(ctx, "git", append(args, "--", ":(glob,icase)"+pattern, ":(glob,icase)"+pattern+"/**")...).Output()
	return err != nil || len(files) > 0
}
