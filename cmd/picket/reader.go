package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"picket"
	"picket/browser"
	"picket/internal/audit"
	"picket/internal/broker"
	"picket/internal/egress"
	"picket/internal/judge"
	"picket/mcp"
	"picket/quarantine"
	"picket/warden"
)

func (a *app) egressConfig() egress.Config {
	return egress.Config{
		AllowPrivate: a.allowPrivate,
		Allowlist:    a.allowlist,
		Proxy:        func(target *url.URL) (*url.URL, error) { return http.ProxyFromEnvironment(&http.Request{URL: target}) },
	}
}

func (a *app) browserConfig() browser.Config {
	return browser.Config{Executable: a.browser, Endpoints: a.cdp, NoSandbox: a.noSandbox}
}

// newJudge returns the judge that the settings name, or nil.
func (a *app) newJudge() (quarantine.Judge, error) {
	if a.judgeURL+a.judgeAPI+a.judgeModel+a.judgeKey == "" {
		return nil, nil
	}
	configured, err := judge.New(judge.Config{URL: a.judgeURL, API: a.judgeAPI, Model: a.judgeModel, Key: a.judgeKey, Proxy: http.ProxyFromEnvironment})
	if err != nil {
		return nil, fmt.Errorf("%w; its settings are judge_url, judge_api and judge_model", err)
	}
	return configured, nil
}

func (a *app) cacheFolder() string { return filepath.Join(a.home, "cache") }

func (a *app) newReader() (*picket.Reader, error) {
	judge, err := a.newJudge()
	if err != nil {
		return nil, err
	}
	reader, err := picket.New(picket.Config{
		Egress:   a.egressConfig(),
		Browser:  a.browserConfig(),
		Judge:    judge,
		Redact:   a.keeper.Scrub,
		CheckURL: func(address string) error { return cmp.Or(a.keeper.CheckURL(address), warden.CheckURL(address)) },
		CacheDir: a.cacheFolder(),
	})
	if err != nil {
		return nil, err
	}
	a.onClose(reader.Close)
	a.halt.OnStop(reader.Reset)
	return reader, nil
}

// observer is the reader with the other guards round it, for the tool and for the command.
type observer struct {
	*app
	reader   *picket.Reader
	firewall *warden.Warden
}

func (a *app) newObserver() (observer, error) {
	reader, err := a.newReader()
	if err != nil {
		return observer{}, err
	}
	firewall, err := a.newWarden()
	return observer{a, reader, firewall}, err
}

func (o observer) observe(ctx context.Context, arguments mcp.ObserveArguments) (*picket.Result, error) {
	err := o.keeper.Refresh()
	if err == nil && arguments.Lease != "" {
		arguments.SignIn, err = broker.SignIn(ctx, o.keeper, arguments.Lease, arguments.URL)
	}
	if err != nil {
		return nil, err
	}
	var host string
	if address, err := url.Parse(arguments.URL); err == nil && arguments.HTML == "" && arguments.File == nil {
		host = o.keeper.Scrub(address.Hostname())
	}
	result, err := o.reader.Observe(ctx, arguments.Request)
	if err != nil {
		return nil, err
	}
	if result.Verdict() != picket.Block {
		o.firewall.NoteServed(ctx, host, slices.ContainsFunc(result.Withheld(), func(item quarantine.Item) bool { return item.Certain }))
	}
	if err := o.trail.Record(ctx, audit.Entry{Tool: "picket_observe", Decision: result.Verdict().String(), Subject: host}); err != nil {
		return nil, err
	}
	return result, nil
}
