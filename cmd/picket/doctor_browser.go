package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"picket/browser"
	"picket/internal/chromium"
	"picket/internal/egress"
)

// staleBrowser is an age by which Chromium has had security fixes many times over.
const staleBrowser = 60 * 24 * time.Hour

func (a *app) tryBrowser(ctx context.Context) (version string, err error) {
	config := a.browserConfig()
	if config.Guard, err = egress.New(egress.Config{}); err != nil {
		return "", err
	}
	b := browser.New(config)
	version, err = b.Version(ctx)
	return version, errors.Join(err, b.Close())
}

func (e *examination) checkBrowser(context.Context) (string, error) {
	version, err := e.browserVersion, e.browserErr
	switch {
	case errors.Is(err, browser.ErrNoBrowser) && e.browser == "":
		return "", caution{fmt.Errorf("%w. Until then, a page that needs one is refused", err)}
	case err != nil:
		return "", err
	case len(e.cdp) > 0:
		return version + ", attached through PICKET_CDP", nil
	}
	path, err := chromium.Find(e.browser)
	if err != nil {
		return "", err
	}
	file, err := os.Stat(programBehind(path))
	if err != nil {
		return "", err
	}
	age := time.Since(file.ModTime())
	finding := fmt.Sprintf("%s at %s, %.0f days old by its file's date", version, path, age.Hours()/24)
	if age > staleBrowser {
		return "", caution{errors.New(finding + "; update it, since it runs strangers' code")}
	}
	return finding, nil
}

// programBehind returns the program of the same name that a launcher script starts, or else path.
// Debian's script keeps its date when the browser is updated.
func programBehind(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return path
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4<<10)) // what cannot be read names no program
	launch := regexp.MustCompile(`(?s)^#!.*\n(?:exec )?(/[^\s$]+/` + regexp.QuoteMeta(filepath.Base(path)) + `) `).FindSubmatch(start)
	if launch == nil {
		return path
	}
	return string(launch[1])
}

func (e *examination) checkSandbox(context.Context) (string, error) {
	switch {
	case e.browserErr != nil:
		return "", caution{errors.New("not checked, since no browser started")}
	case len(e.cdp) > 0:
		return "up to whoever started the browser; `picket chromium` keeps it on", nil
	case e.noSandbox:
		return "", caution{errors.New("off, so a fault in the browser gives a page this account; unset PICKET_NO_SANDBOX")}
	}
	return "on", nil
}
