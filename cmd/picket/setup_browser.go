package main

import (
	"context"
	"errors"
	"fmt"

	"picket/internal/chromium"
	"picket/internal/setup"
)

// getBrowser offers the system's package, which gets security updates, and then the pinned download.
func (s *setupRun) getBrowser(ctx context.Context) error {
	err := s.reportBrowser(ctx)
	if err == nil || s.browser != "" || len(s.cdp) > 0 {
		return err // Another browser would not be used in place of one that the settings name.
	}
	if system, found := setup.SystemPackage(); found {
		err = s.offerBrowser(ctx, err, "It can be installed with: "+system.String(), func() error { return system.Install(ctx, s.out) })
	}
	if download, found := setup.PinnedShell(); found && err != nil {
		folder := chromium.DownloadFolder()
		offer := fmt.Sprintf("It can be downloaded into %s, and checked against its digest: %s", folder, download.URL)
		err = s.offerBrowser(ctx, err, offer, func() error { return download.Install(ctx, folder) })
	}
	if err != nil && !s.dryRun {
		return errors.New("no browser works, so most pages will be refused; picket doctor says more")
	}
	return nil
}

// offerBrowser returns what is still wrong after the offer.
func (s *setupRun) offerBrowser(ctx context.Context, problem error, offer string, install func() error) error {
	if ctx.Err() != nil {
		return problem
	}
	if s.say("%s", offer); !s.agrees(ctx, "Do that?") {
		return problem
	}
	if err := install(); err != nil {
		s.say("That failed: %v", err)
		return err
	}
	return s.reportBrowser(ctx)
}

func (s *setupRun) reportBrowser(ctx context.Context) error {
	version, err := s.tryBrowser(ctx)
	if err != nil {
		s.say("Browser: %v", err)
	} else {
		s.say("Browser: %s works.", version)
	}
	return err
}
