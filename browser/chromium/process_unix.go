//go:build unix

package chromium

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

const (
	nobody     = 65534
	systemPath = "PATH=/usr/local/bin:/usr/bin:/bin"
)

// limitScript runs the browser with no core dumps and, on Linux, with 1.5 GiB of
// writable memory for each of its processes. Elsewhere that limit means another thing.
const limitScript = `ulimit -c 0; [ -d /proc/self/task ] && ulimit -d 1572864; exec "$0" "$@"`

// janitorScript waits for its input to close, which even SIGKILL causes. Then it
// kills the process group $1 and removes the folder $2, again if a dying process
// still wrote to it.
const janitorScript = `trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`

func makeProfile() (string, error) {
	if os.Geteuid() != 0 {
		return os.MkdirTemp("", "picket-browser-")
	}
	parent := os.TempDir()
	if !openToAll(parent) {
		parent = "/tmp"
	}
	profile, err := os.MkdirTemp(parent, "picket-browser-")
	if err != nil {
		return "", err
	}
	if err := os.Chown(profile, nobody, nobody); err != nil {
		return "", errors.Join(err, os.Remove(profile))
	}
	return profile, nil
}

// openToAll reports whether any user may pass through the folder and its parents.
func openToAll(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil || info.Mode()&0o001 == 0 {
		return false
	}
	parent := filepath.Dir(folder)
	return parent == folder || openToAll(parent)
}

// startConfined starts the browser with none of Picket's environment and, under
// root, none of its rights. The function that it returns ends the browser.
func startConfined(browser *exec.Cmd, profile string, commands, replies *os.File) (func(), error) {
	browser.Args = append([]string{"sh", "-c", limitScript, browser.Path}, browser.Args[1:]...)
	browser.Path = "/bin/sh"
	browser.ExtraFiles = []*os.File{commands, replies}
	browser.Env = []string{systemPath, "HOME=" + profile, "TMPDIR=" + profile, "LANG=C.UTF-8"}
	browser.Dir = profile
	browser.SysProcAttr = unprivileged()
	if err := browser.Start(); err != nil {
		return nil, err
	}
	janitor := exec.Command("/bin/sh", "-c", janitorScript, "picket-janitor", strconv.Itoa(browser.Process.Pid), profile)
	janitor.Env = []string{systemPath}
	janitor.Dir = "/"
	janitor.SysProcAttr = unprivileged()
	lifeline, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		_ = browser.Wait()
		return nil, err
	}
	return func() {
		_ = lifeline.Close()
		_ = janitor.Wait()
		// Reaped last, so that the group's id cannot be reused before the kill.
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	}, nil
}

func unprivileged() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}
