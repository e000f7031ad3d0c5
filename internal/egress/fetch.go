package egress

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"picket/internal/page"
)

const (
	userAgent = "Mozilla/5.0 (compatible; Picket)"
	pageTypes = "text/html,application/xhtml+xml,*/*;q=0.8"
	languages = "en-US,en;q=0.9"
	pdfMagic  = "%PDF-"
)

// Fetch reads a page without a browser, whatever its HTTP status. Each redirect
// is checked like the first address. The visit may be nil. It fails with a
// *Refusal, a *Failure, a *page.LimitError or the error of the visit's check.
func (g *Guard) Fetch(ctx context.Context, address string, visit *Visit) (*page.Source, error) {
	return g.fetch(ctx, address, cmp.Or(visit, &Visit{}), true)
}

// FetchResource is Fetch for something that a page uses, such as a style sheet.
// The allowlist and the visit's check bind only pages.
func (g *Guard) FetchResource(ctx context.Context, address string, visit *Visit) (*page.Source, error) {
	return g.fetch(ctx, address, cmp.Or(visit, &Visit{}), false)
}

func (g *Guard) fetch(ctx context.Context, address string, visit *Visit, isPage bool) (*page.Source, error) {
	accept := pageTypes
	if !isPage {
		accept = "*/*"
	}
	request, err := http.NewRequestWithContext(visit.watching(ctx), http.MethodGet, address, nil)
	if err != nil {
		return nil, ErrBadURL
	}
	if err := g.admit(ctx, request.URL, visit, isPage, false); err != nil {
		return nil, err
	}
	plain := http.Header{"User-Agent": {g.ownName()}, "Accept": {accept}, "Accept-Language": {languages}}
	request.Header = plain.Clone()

	// Some sites redirect until a cookie comes back. The jar lasts for one fetch.
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: visit.signing(g.transport), Jar: jar}
	var refusal error // Unlike the errors of net/http, it quotes nothing that a server sent.
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > page.MaxRedirects {
			return page.ErrTooManyRedirects
		}
		next.Header = plain.Clone()
		refusal = g.admit(ctx, next.URL, visit, isPage, true)
		return refusal
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(refusal, describe(err))
	}
	defer response.Body.Close()
	if isPage {
		visit.NoteReply(response.Header)
	}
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
		Policy:      strings.Join(response.Header.Values("Content-Security-Policy"), ","),
		Body:        body,
	}, nil
}

func (g *Guard) ownName() string { return cmp.Or(g.config.UserAgent, userAgent) }

func (g *Guard) admit(ctx context.Context, target *url.URL, visit *Visit, isPage, redirected bool) error {
	if isPage {
		return g.AdmitPage(ctx, target, visit, redirected)
	}
	if visit.AdmitsPart != nil && !visit.AdmitsPart(target) {
		return &Refusal{Reason: "it would carry what the agent wrote to another site"}
	}
	return nil
}

// AdmitPage is the last check before a page of a visit is requested.
func (g *Guard) AdmitPage(ctx context.Context, target *url.URL, visit *Visit, redirected bool) error {
	err := g.CheckPage(ctx, target)
	if err == nil && redirected && visit.CheckRedirect != nil {
		err = visit.CheckRedirect(ctx, target)
	}
	if err != nil {
		return err
	}
	return g.checkRobots(ctx, target)
}

// ReadBody reads a reply up to the limit for its type, counted after
// decompression. It fails with a *page.LimitError or a *Failure.
func ReadBody(response *http.Response) ([]byte, error) {
	plain, err := decompressed(response)
	if err != nil {
		return nil, err
	}
	if response.ContentLength < 0 && strings.Contains(response.Header.Get("Content-Type"), "html") {
		plain = &boundedStream{Reader: plain}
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

// boundedStream fails with page.ErrEndless.
type boundedStream struct {
	io.Reader
	page.Stream
}

func (s *boundedStream) Read(buffer []byte) (int, error) {
	n, err := s.Reader.Read(buffer)
	if err == nil && s.NotePart(time.Now()) {
		err = page.ErrEndless
	}
	return n, err
}
