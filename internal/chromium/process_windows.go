package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func makeProfile() (string, error) { return os.MkdirTemp("", "picket-browser-") }

// startConfined starts the browser, which exits by itself when its pipe closes.
// The function that it returns ends the browser.
func startConfined(browser *exec.Cmd, profile string, commands, replies *os.File) (func(), error) {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
	}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]),
		// Otherwise an elevated Chrome, or Edge, starts itself again, and the new process lacks the pipe.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	// Chrome refuses remote debugging unless it can tell that the profile is not the default one in LOCALAPPDATA.
	browser.Env = []string{"TEMP=" + profile, "TMP=" + profile, "LOCALAPPDATA=" + os.Getenv("LOCALAPPDATA")}
	browser.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	if err := browser.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = browser.Process.Kill()
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	}, nil
}
