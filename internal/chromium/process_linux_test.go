package chromium_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"picket/internal/chromium"
)

var asParent = flag.Bool("parent", false, "start a browser, print its id, and wait to be killed")

func procFile(process, name string) string {
	text, _ := os.ReadFile(filepath.Join("/proc", process, name))
	return string(text)
}

// group lists the living processes of a process group.
func group(id string) []string {
	var members []string
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		_, afterName, _ := strings.Cut(procFile(entry.Name(), "stat"), ") ")
		if fields := strings.Fields(afterName); len(fields) > 2 && fields[0] != "Z" && fields[2] == id {
			members = append(members, entry.Name())
		}
	}
	return members
}

func TestTheBrowserIsConfinedAndDoesNotOutliveSIGKILL(t *testing.T) {
	if *asParent {
		process, err := chromium.Start(t.Context(), chromium.Options{})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(process.PID())
		_, _ = os.Stdin.Read(make([]byte, 1))
		_ = process.Close()
		return
	}
	parent := exec.Command(os.Args[0], "-test.run="+t.Name(), "-parent")
	parent.Env = append(os.Environ(), "A_SECRET=sesame")
	input, _ := parent.StdinPipe()
	defer input.Close()
	output, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	browser := strings.TrimSpace(line)
	profile, err := os.Readlink(filepath.Join("/proc", browser, "cwd"))
	if err != nil {
		t.Fatalf("no browser: %s", line)
	}
	for _, member := range group(browser) {
		asRoot := strings.Contains(procFile(member, "status"), "\nUid:\t0\t")
		if asRoot || strings.Contains(procFile(member, "environ"), "sesame") {
			t.Errorf("process %s has Picket's rights or its environment", member)
		}
	}

	_ = parent.Process.Kill()
	_ = parent.Wait()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		_, err := os.Stat(profile)
		if errors.Is(err, os.ErrNotExist) && len(group(browser)) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: processes %v, profile %v", group(browser), err)
		}
	}
}

// openFolder returns a folder that an unprivileged user can reach.
func openFolder(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("/tmp", "picket-test-")
	if err != nil || os.Chmod(folder, 0o777) != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func TestABrowserThatDoesNotStartGivesWayToTheNext(t *testing.T) {
	working, err := chromium.Find("")
	if err != nil {
		t.Fatal(err)
	}
	folder := openFolder(t)
	for name, script := range map[string]string{
		"chromium-headless-shell": "echo 'the snap is not installed' >&2",
		// A full browser makes a socket under TMPDIR, so that must stay short.
		"chrome-headless-shell": `[ ${#TMPDIR} -lt 40 ] && exec ` + working + ` "$@"`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", folder)
	t.Setenv("TMPDIR", folder)
	process, err := chromium.Start(t.Context(), chromium.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Close()
	if found, _ := chromium.Find(""); found != filepath.Join(folder, "chrome-headless-shell") {
		t.Errorf("the browser in use is said to be %s", found)
	}
}

func TestAFailedStartNamesTheNextStep(t *testing.T) {
	folder := openFolder(t)
	for name, c := range map[string]struct{ script, want string }{
		"no-sandbox": {"echo 'No usable sandbox!' >&2", "PICKET_NO_SANDBOX=true"},
		"no-privileges": {`printf '%s\n' 'Failed to move to new namespace: errno = Operation not permitted' \
			'[0102/1.5:FATAL:zygote_host_impl_linux.cc:231] Failed to receive boot message from zygote' >&2`, "PICKET_NO_SANDBOX=true"},
		"no-browser": {"echo 'libnss3.so is missing' >&2", "libnss3.so is missing"},
		"noisy": {`printf '%s\n' '[7:7:0102/1.2:WARNING:sandbox_linux.cc:4] threads' '[7:7:0102/1.3:FATAL:singleton.cc:3] Socket path too long' \
			'[0102/1.4:ERROR:crashpad/file_io.cc:1] open cpufreq' >&2`, `said "Socket path too long"`},
	} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+c.script), 0o755); err != nil {
			t.Fatal(err)
		}
		if _, err := chromium.Start(t.Context(), chromium.Options{Executable: path}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := chromium.Find(filepath.Join(folder, "missing")); !strings.Contains(fmt.Sprint(err), "PICKET_BROWSER") {
		t.Errorf("got %v", err)
	}
}
