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

func TestAFailedStartNamesTheNextStep(t *testing.T) {
	folder, err := os.MkdirTemp("/tmp", "picket-test-") // where an unprivileged user can reach it
	if err != nil || os.Chmod(folder, 0o755) != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	for name, c := range map[string]struct{ script, want string }{
		"no-sandbox": {"echo 'No usable sandbox!' >&2", "PICKET_NO_SANDBOX=true"},
		"no-browser": {"echo 'libnss3.so is missing' >&2", "libnss3.so is missing"},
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
