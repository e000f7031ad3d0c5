package modelproxy

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"picket/internal/address"
)

// The vendors' own base addresses, written as their SDKs take them.
const (
	DefaultOpenAI    = "https://api.openai.com/v1"
	DefaultAnthropic = "https://api.anthropic.com"
)

var errNoRoute = errors.New("the proxy serves POST /v1/chat/completions, /v1/responses and /v1/messages, " +
	"their token counts and compaction, and GET /v1/models; it cannot redact other calls")

func parseBase(raw string) (*url.URL, error) {
	base, err := url.Parse(raw)
	if err != nil || base.Host == "" || base.User != nil || base.RawQuery != "" {
		return nil, errors.New("an upstream must be a base address such as " + DefaultOpenAI)
	}
	if base.Scheme != "https" && (base.Scheme != "http" || !isLoopback(base.Host)) {
		return nil, fmt.Errorf("the upstream %s must use https, since API keys are sent to it", base.Host)
	}
	return base, nil
}

func isLoopback(authority string) bool {
	host, err := address.ParseHost((&url.URL{Host: authority}).Hostname())
	return err == nil && host.Class() == address.Loopback
}

// target returns where a request goes.
func (p *Proxy) target(r *http.Request) (*url.URL, error) {
	var toAnthropic bool
	route := r.Method + " " + r.URL.Path
	if id, isModel := strings.CutPrefix(route, "GET /v1/models/"); isModel && isIdentifier(id) && !strings.Contains(id, "..") {
		route = "GET /v1/models"
	}
	switch route {
	case "POST /v1/chat/completions", "POST /v1/responses", "POST /v1/responses/input_tokens", "POST /v1/responses/compact":
	case "POST /v1/messages", "POST /v1/messages/count_tokens":
		toAnthropic = true
	case "GET /v1/models":
		toAnthropic = r.Header.Get("Anthropic-Version") != ""
	default:
		return nil, errNoRoute
	}
	target := p.openAI.JoinPath(strings.TrimPrefix(r.URL.Path, "/v1"))
	if toAnthropic {
		target = p.anthropic.JoinPath(r.URL.Path)
	}
	for name := range r.URL.Query() {
		switch name {
		case "beta", "limit", "after_id", "before_id", "api-version", "client_version":
		default:
			return nil, errors.New("the query has a parameter that these APIs do not take")
		}
	}
	target.RawQuery = r.URL.Query().Encode()
	return target, nil
}
