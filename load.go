package picket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/page"
	"picket/internal/static"
	"picket/quarantine"
)

// load picks an engine and has it read the page.
func (r *Reader) load(ctx context.Context, request Request, screenshot bool) (*page.Document, error) {
	if request.Selector != "" { // a typing error should not cost a load
		if _, err := quarantine.ParseSelector(request.Selector); err != nil {
			return nil, err
		}
	}
	job := browser.Request{
		URL: request.URL, HTML: request.HTML, WaitFor: request.WaitFor,
		Expand: request.Expand, Screenshot: screenshot, Progress: request.Progress,
	}
	if !request.isInline() {
		return r.loadAddress(ctx, request, job)
	}
	if request.File != nil {
		source := &page.Source{URL: request.URL, ContentType: request.File.ContentType, Body: request.File.Body}
		if !formats.IsHTML(source) {
			return r.formats.Read(ctx, source, request.enough)
		}
		var err error
		if job.HTML, err = formats.DecodeHTML(source); err != nil {
			return nil, err
		}
	}
	return r.loadInline(ctx, request, job)
}

// loadInline gives the browser only the pages that the static engine cannot prove.
func (r *Reader) loadInline(ctx context.Context, request Request, job browser.Request) (*page.Document, error) {
	if request.needsBrowser() && job.HTML != "" {
		return r.browser.Read(ctx, job)
	}
	doc, proved, err := static.Read(ctx, job.HTML, static.Options{URL: job.URL})
	settled := proved && !job.Screenshot || err != nil && !errors.Is(err, static.ErrTooDeep)
	if settled || job.HTML == "" || !r.usesBrowser(request) {
		return doc, err
	}
	return r.browser.Read(ctx, job)
}

func (r *Reader) usesBrowser(request Request) bool {
	return request.needsBrowser() || request.Engine == "auto" && r.browser.Available()
}

func (r *Reader) loadAddress(ctx context.Context, request Request, job browser.Request) (*page.Document, error) {
	address, err := url.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	if err := r.guard.CheckPage(ctx, address); err != nil {
		return nil, err
	}
	if err := r.gate.CheckAddress(ctx, request.URL); err != nil {
		return nil, err
	}
	if request.Lease != "" {
		if job.Credential, err = r.credentialFor(ctx, request.Lease, address); err != nil {
			return nil, err
		}
	}
	if r.usesBrowser(request) {
		doc, err := r.browser.Read(ctx, job)
		other, isOtherType := errors.AsType[*browser.NotHTMLError](err)
		if !isOtherType {
			return doc, err
		}
		if other.URL != request.URL { // the page chose it, so it gets no credential
			request.URL, job.Credential = other.URL, nil
		}
	}
	request.report("fetching")
	return r.fetch(ctx, request, job.Credential)
}

// fetch reads an address without a browser.
func (r *Reader) fetch(ctx context.Context, request Request, credential *egress.Credential) (*page.Document, error) {
	source, err := r.guard.Fetch(ctx, request.URL, credential)
	if err != nil {
		return nil, err
	}
	if !formats.IsHTML(source) {
		doc, err := r.formats.Read(ctx, source, request.enough)
		if err != nil && source.Status >= http.StatusBadRequest {
			return nil, statusError(source.Status)
		}
		return doc, err
	}
	html, err := formats.DecodeHTML(source)
	if err != nil {
		return nil, err
	}
	doc, _, err := static.Read(ctx, html, r.fetchingOptions(source.URL, credential))
	if err != nil {
		return nil, err
	}
	doc.Status = source.Status
	return doc, nil
}

// fetchingOptions let the static engine fetch what decides whether text is seen.
func (r *Reader) fetchingOptions(base string, credential *egress.Credential) static.Options {
	fetch := func(ctx context.Context, address string) (*page.Source, error) {
		source, err := r.guard.FetchResource(ctx, address, credential)
		if err == nil && source.Status >= http.StatusBadRequest {
			return nil, statusError(source.Status)
		}
		return source, err
	}
	return static.Options{
		URL: base,
		FetchSheet: func(ctx context.Context, address string) (string, error) {
			sheet, err := fetch(ctx, address)
			if err != nil {
				return "", err
			}
			return formats.DecodeHTML(sheet)
		},
		FetchImage: func(ctx context.Context, address string) ([]byte, error) {
			image, err := fetch(ctx, address)
			if err != nil {
				return nil, err
			}
			return image.Body, nil
		},
	}
}

func statusError(status int) error {
	return fmt.Errorf("the server answered HTTP %s", strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
}
