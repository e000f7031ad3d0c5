//go:build unix

package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

const (
	nobody     = 65534
	systemPath = "PATH=/usr/local/bin:/usr/bin:/bin"
)

// Writable memory for each browser process, in KiB. Thread stacks count towards
// it, and there are more threads on more processors.
const (
	memoryKiB             = 1536 << 10
	memoryKiBPerProcessor = 24 << 10
)

// limitScript runs the browser with no core dumps and, on Linux, with its memory
// limited to $0. Elsewhere that limit does not cover mapped memory.
const limitScript = `ulimit -c 0; [ -d /proc/self/task ] && ulimit -d "$0"; exec "$@"`

// janitorScript waits for its input to close, which even SIGKILL causes. Then it
// kills the process group $1 and removes the folder $2, again if a dying process
// still wrote to it.
const janitorScript = `trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`

func makeProfile() (string, error) {
	if os.Geteuid() != 0 {
		return makeOwnProfile()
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
		_ = os.Remove(profile)
		return "", fmt.Errorf("root cannot hand it to the user nobody, so run Picket as an ordinary user: %w", err)
	}
	return profile, nil
}

// makeOwnProfile links the user's certificate store into the profile, which is
// also the browser's home, so that a company's own authority stays trusted.
func makeOwnProfile() (string, error) {
	profile, err := os.MkdirTemp("", "picket-browser-")
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	for _, store := range []string{filepath.Join(home, ".pki"), filepath.Join(home, ".local/share/pki")} {
		if _, err := os.Stat(filepath.Join(store, "nssdb")); err == nil && filepath.IsAbs(store) {
			return profile, os.Symlink(store, filepath.Join(profile, ".pki"))
		}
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
	memory := strconv.Itoa(memoryKiB + memoryKiBPerProcessor*runtime.NumCPU())
	browser.Args = append([]string{"sh", "-c", limitScript, memory}, browser.Args...)
	browser.Path = "/bin/sh"
	browser.ExtraFiles = []*os.File{commands, replies}
	// Chromium makes a socket under TMPDIR, and a socket's path holds about 100 bytes.
	browser.Env = append(browser.Env, systemPath, "HOME="+profile, "TMPDIR=.", "LANG=C.UTF-8")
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
