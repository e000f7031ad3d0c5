package main

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"picket"
	"picket/broker"
	"picket/browser"
	"picket/browser/egress"
	"picket/internal/audit"
	"picket/mcp"
	"picket/quarantine"
	"picket/quarantine/judge"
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

// judge returns the judge that the settings name, or nil.
func (a *app) judge() (quarantine.Judge, error) {
	if a.judgeURL+a.judgeAPI+a.judgeModel+a.judgeKey == "" {
		return nil, nil
	}
	return judge.New(judge.Config{URL: a.judgeURL, API: a.judgeAPI, Model: a.judgeModel, Key: a.judgeKey, Proxy: http.ProxyFromEnvironment})
}

func (a *app) screener() (*quarantine.Screener, error) {
	return shared(a, func() (*quarantine.Screener, error) {
		judge, err := a.judge()
		return quarantine.NewScreener(judge), err
	})
}

func (a *app) reader() (*picket.Reader, error) {
	return shared(a, func() (*picket.Reader, error) {
		judge, err := a.judge()
		if err != nil {
			return nil, err
		}
		vault := a.keeper()
		reader, err := picket.New(picket.Config{
			Egress:   a.egressConfig(),
			Browser:  a.browserConfig(),
			Judge:    judge,
			Redact:   vault.Scrub,
			CheckURL: func(address string) error { return cmp.Or(vault.CheckURL(address), warden.CheckURL(address)) },
			CacheDir: filepath.Join(a.home, "cache"),
		})
		if err != nil {
			return nil, err
		}
		a.onClose(reader.Close)
		a.halt.OnStop(reader.Reset)
		return reader, nil
	})
}

// observer reads one page, for the tool and for the command.
type observer func(context.Context, mcp.ObserveArguments) (*picket.Result, error)

// observer returns the reader with the other guards round it.
func (a *app) observer() (observer, error) {
	reader, err := a.reader()
	if err != nil {
		return nil, err
	}
	firewall, err := a.warden()
	if err != nil {
		return nil, err
	}
	vault := a.keeper()
	return func(ctx context.Context, arguments mcp.ObserveArguments) (*picket.Result, error) {
		err := vault.Refresh()
		if err == nil && arguments.Lease != "" {
			arguments.SignIn, err = broker.SignIn(ctx, vault, arguments.Lease, arguments.URL)
		}
		if err != nil {
			return nil, err
		}
		var host string
		if address, err := url.Parse(arguments.URL); err == nil && arguments.HTML == "" && arguments.File == nil {
			host = vault.Scrub(address.Hostname())
		}
		result, err := reader.Observe(ctx, arguments.Request)
		if err != nil {
			return nil, err
		}
		if result.Verdict() != picket.Block {
			firewall.NoteServed(ctx, host, slices.ContainsFunc(result.Withheld(), func(item quarantine.Item) bool { return item.Certain }))
		}
		if err := a.trail.Record(ctx, audit.Entry{Tool: "picket_observe", Decision: result.Verdict().String(), Subject: host}); err != nil {
			return nil, err
		}
		return result, nil
	}, nil
}
