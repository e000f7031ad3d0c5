// Package modelproxy stands between a program and the OpenAI or Anthropic API. It
// redacts each request, and restores the values in the reply. The mapping
// stays in this process.
package modelproxy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"picket/cordon"
	"picket/internal/audit"
	"picket/internal/halt"
)

// maxBodyBytes is the size of the largest request, reply or streamed event.
const maxBodyBytes = 32 << 20

var errBodyTooLarge = fmt.Errorf("the body is over the limit of %d MiB", maxBodyBytes>>20)

// Config sets up a Proxy. Halt, Trail and Transport are required.
type Config struct {
	// OpenAI and Anthropic are base addresses. Empty ones are the vendors' own.
	OpenAI, Anthropic string
	Sets              cordon.Sets
	// AllowMedia sends images, sounds and files on unredacted, instead of refusing them.
	AllowMedia bool
	Halt       *halt.Switch
	Trail      *audit.Trail
	Transport  http.RoundTripper
}

// Proxy is an http.Handler for clients on this machine.
type Proxy struct {
	config            Config
	openAI, anthropic *url.URL
	history           history
}

// New checks the upstream addresses, and connects to nothing.
func New(config Config) (*Proxy, error) {
	openAI, openAIErr := parseBase(cmp.Or(config.OpenAI, DefaultOpenAI))
	anthropic, anthropicErr := parseBase(cmp.Or(config.Anthropic, DefaultAnthropic))
	if err := cmp.Or(openAIErr, anthropicErr); err != nil {
		return nil, err
	}
	return &Proxy{config: config, openAI: openAI, anthropic: anthropic}, nil
}

// exchange is a redacted request, and the means to restore its reply.
type exchange struct {
	target   *url.URL
	body     []byte
	replaced int
	restorer restorer
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := p.config.Halt.Watch(r.Context())
	defer cancel()
	x, refused := p.admit(r)
	entry := audit.Entry{Tool: "cordon_serve", Decision: "refuse"}
	if refused != nil {
		entry.Rule = refused.rule
	} else {
		entry.Decision, entry.Subject, entry.Input = "allow", x.target.Host, x.body
		if x.replaced > 0 {
			entry.Decision = "redact"
		}
	}
	if err := p.config.Trail.Record(r.Context(), entry); err != nil && refused == nil {
		refused = &refusal{status: http.StatusInternalServerError, cause: fmt.Errorf("the audit trail cannot be written: %w", err)}
	}
	if refused == nil {
		refused = p.forward(ctx, w, r, x)
	}
	if refused != nil {
		refused.write(w)
	}
}

func (p *Proxy) admit(r *http.Request) (*exchange, *refusal) {
	// A web page can reach loopback too, but it cannot forge these.
	if !isLoopback(r.Host) || r.Header.Get("Origin") != "" {
		return nil, &refusal{http.StatusForbidden, "origin", errors.New("the proxy serves programs on this machine, and no web page")}
	}
	if err := p.config.Halt.Check(); err != nil {
		return nil, &refusal{http.StatusForbidden, "stopped", err}
	}
	target, err := p.target(r)
	if err != nil {
		return nil, &refusal{http.StatusNotFound, "route", err}
	}
	x := &exchange{target: target, restorer: restorer{account: account{history: &p.history}, mapping: new(cordon.Mapping)}}
	if r.Method == http.MethodGet {
		return x, nil
	}
	if err := p.redact(r, x); errors.Is(err, errBodyTooLarge) || errors.Is(err, cordon.ErrTooLarge) {
		return nil, &refusal{http.StatusRequestEntityTooLarge, "size", err}
	} else if err != nil {
		return nil, &refusal{http.StatusBadRequest, "content", err}
	}
	return x, nil
}

func (p *Proxy) redact(r *http.Request, x *exchange) error {
	body, err := readBody(r.Body)
	if err != nil {
		return err
	}
	request, err := parseDocument(body, false)
	if err != nil {
		return err
	}
	if err := checkRequest(request, p.config.AllowMedia); err != nil {
		return err
	}
	a := account{&p.history, r.Header.Get("Authorization") + r.Header.Get("Api-Key") + r.Header.Get("X-Api-Key")}
	mapping, err := a.resume(request)
	if err != nil {
		return err
	}
	if x.replaced, err = redactRequest(request, a, mapping, p.config.Sets); err != nil {
		return err
	}
	x.body = request.bytes()
	x.restorer = restorer{account: a, mapping: mapping, answerIsJSON: slices.ContainsFunc(request.objects, (*object).asksForJSON)}
	x.restorer.isStored = r.URL.Path == "/v1/responses" && request.root.members["store"] != "false" ||
		slices.ContainsFunc(request.objects, func(o *object) bool { return o.key == "thread" })
	return nil
}

func readBody(body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxBodyBytes+1))
	if len(data) > maxBodyBytes {
		return nil, errBodyTooLarge
	}
	return data, err
}
