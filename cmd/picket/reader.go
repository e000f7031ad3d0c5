package main

import (
	"fmt"
	"net/http"
	"net/url"

	"picket"
	"picket/browser"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/judge"
	"picket/quarantine"
)

func (a *app) egressConfig() egress.Config {
	return egress.Config{
		UserAgent:    a.userAgent,
		ObeyRobots:   a.obeyRobots,
		AllowPrivate: a.allowPrivate,
		CAFile:       a.caFile,
		Allowlist:    a.allowlist,
		Home:         a.home,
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

func (a *app) newReader(gate *govern.Gate) (*picket.Reader, error) {
	judge, err := a.newJudge()
	if err != nil {
		return nil, err
	}
	sessions := picket.SessionConfig{Downloads: a.downloads, Uploads: a.uploads}
	if a.maxSessions != nil {
		sessions.Max = *a.maxSessions
	}
	reader, err := picket.New(picket.Config{Gate: gate, Sessions: sessions, Egress: a.egressConfig(), Browser: a.browserConfig(), Judge: judge})
	if err != nil {
		return nil, err
	}
	a.onClose(reader.Close)
	return reader, nil
}

// commandReader returns the Reader of a command that a person may have typed.
func (a *app) commandReader() (*picket.Reader, error) {
	config, err := a.gateConfig()
	if err != nil {
		return nil, err
	}
	return a.newReader(govern.New(config))
}
