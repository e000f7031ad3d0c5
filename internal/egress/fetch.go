package egress

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"picket/internal/page"
)

const (
	userAgent = "Mozilla/5.0 (compatible; Picket)"
	pageTypes = "text/html,application/xhtml+xml,*/*;q=0.8"
	pdfMagic  = "%PDF-"
)

// Fetch reads a page without a browser, whatever its HTTP status. Each redirect
// is checked like the first address, and only the first request gets the
// credential, which may be nil. It fails with a *Refusal, a *Failure or a
// *page.LimitError.
func (g *Guard) Fetch(ctx context.Context, address string, credential *Credential) (*page.Source, error) {
	return g.fetch(ctx, address, pageTypes, credential, g.CheckPage)
}

// FetchResource is Fetch for something that a page uses, such as a style sheet.
// The allowlist binds only pages.
func (g *Guard) FetchResource(ctx context.Context, address string, credential *Credential) (*page.Source, error) {
	return g.fetch(ctx, address, "*/*", credential, func(context.Context, *url.URL) error { return nil })
}

func (g *Guard) fetch(ctx context.Context, address, accept string, credential *Credential,
	check func(context.Context, *url.URL) error,
) (*page.Source, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, ErrBadURL
	}
	if err := check(ctx, request.URL); err != nil {
		return nil, err
	}
	plain := http.Header{"User-Agent": {userAgent}, "Accept": {accept}}
	request.Header = plain.Clone()
	credential.AddTo(request)

	// Some sites redirect until a cookie comes back. The jar lasts for one fetch.
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: g.transport, Jar: jar}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > page.MaxRedirects {
			return page.ErrTooManyRedirects
		}
		next.Header = plain.Clone()
		return check(ctx, next.URL)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, describe(err)
	}
	defer response.Body.Close()
	body, err := ReadBody(response)
	if err != nil {
		return nil, err
	}
	final := *response.Request.URL
	final.User = nil
	return &page.Source{
		URL:         final.String(),
		Status:      response.StatusCode,
		ContentType: response.Header.Get("Content-Type"),
		Body:        body,
	}, nil
}

// ReadBody reads a reply up to the limit for its type, counted after
// decompression. It fails with a *page.LimitError or a *Failure.
func ReadBody(response *http.Response) ([]byte, error) {
	plain, err := decompressed(response)
	if err != nil {
		return nil, err
	}
	reader := bufio.NewReader(plain)
	start, err := reader.Peek(len(pdfMagic))
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a broken reply.
		return nil, describe(err)
	}
	limit, tooLarge := int64(page.MaxTextBytes), page.ErrTextTooLarge
	if string(start) == pdfMagic || strings.HasPrefix(string(start), "PK\x03\x04") || strings.Contains(response.Header.Get("Content-Type"), "application/pdf") {
		limit, tooLarge = page.MaxFileBytes, page.ErrFileTooLarge
	}
	if response.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if err != nil {
		return nil, describe(err)
	}
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, nil
}
