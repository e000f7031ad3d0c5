package picket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"picket/browser"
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
	reading, release := context.WithCancel(ctx)
	doc, proved, err := readStatic(reading, job.HTML, static.Options{URL: job.URL})
	settled := proved && !job.Screenshot || err != nil && !errors.Is(err, static.ErrTooDeep)
	if settled || job.HTML == "" || !r.usesBrowser(request) {
		context.AfterFunc(ctx, release)
		return request.accept(doc, proved, err)
	}
	release()
	return r.browser.Read(ctx, job)
}

// accept refuses what the static engine could not prove, unless that engine was asked for.
func (r Request) accept(doc *page.Document, proved bool, err error) (*page.Document, error) {
	if err == nil && !proved && r.Engine != "static" {
		return nil, errUnproved
	}
	return doc, err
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
	if err := r.prepareVisit(ctx, request, address, &job); err != nil {
		return nil, err
	}
	if r.usesBrowser(request) {
		doc, err := r.browser.Read(ctx, job)
		if other, isOtherType := errors.AsType[*browser.NotHTMLError](err); isOtherType && other.Source != nil {
			return r.readSource(ctx, request, other.Source)
		}
		return doc, err
	}
	request.report("fetching")
	source, err := r.guard.Fetch(ctx, request.URL, request.visit)
	if err != nil {
		return nil, err
	}
	return r.readSource(ctx, request, source)
}

// readSource reads what an address gave, without a browser.
func (r *Reader) readSource(ctx context.Context, request Request, source *page.Source) (*page.Document, error) {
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
	doc, err := request.accept(readStatic(ctx, html, r.fetchingOptions(source, request.visit)))
	if err != nil {
		return nil, err
	}
	doc.Status = source.Status
	return doc, nil
}

func statusError(status int) error {
	return fmt.Errorf("the server answered HTTP %s", strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
}
