package broker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"picket"
	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/page"
	"picket/quarantine"
)

// Reply is an upstream's answer, without secrets and after quarantine.
type Reply struct {
	Verdict string `json:"verdict"`
	Status  int    `json:"status"`
	// Headers holds the few that a caller needs, by their names in lower case.
	Headers     map[string]string `json:"headers"`
	Withheld    []quarantine.Item `json:"withheld"`
	Notes       []page.Note       `json:"notes"`
	TotalLength int               `json:"total_length"`
	NextIndex   *int              `json:"next_index"`
	Content     string            `json:"untrusted_content"`
}

var shownHeaders = []string{"content-type", "location", "link", "etag", "retry-after", "www-authenticate"}

// maxHeaderLength is in characters.
const maxHeaderLength = 2000

// read never fails: the request has taken effect, so its caller must learn the status.
func (c *Client) read(ctx context.Context, response *http.Response, request Request) *Reply {
	reply := &Reply{Verdict: picket.Allow.String(), Status: response.StatusCode, Headers: map[string]string{}}
	if err := c.readBody(ctx, response, request, reply); err != nil {
		reply.note("The request was made, but its reply cannot be shown: %s", c.keeper.Scrub(err.Error()))
	}
	for _, name := range shownHeaders {
		value := c.keeper.Scrub(strings.Join(response.Header.Values(name), ", "))
		if value == "" {
			continue
		}
		screened := c.screener.Text(ctx, fmt.Sprintf("%.*s", maxHeaderLength, value))
		reply.Headers[name] = c.keeper.Scrub(screened.String())
		reply.Withheld = append(reply.Withheld, screened.Withheld()...)
	}
	if reply.Headers["location"] != "" && response.StatusCode/100 == 3 {
		reply.note("The redirect was not followed.")
	}
	if len(reply.Withheld) > 0 {
		reply.Verdict = picket.Quarantine.String()
	}
	certain := slices.ContainsFunc(reply.Withheld, func(item quarantine.Item) bool { return item.Certain })
	c.warden.NoteServed(ctx, response.Request.URL.Hostname(), certain)
	reply.Withheld = reply.Withheld[:min(len(reply.Withheld), maxListed)]
	return reply
}

// maxListed bounds the list of withheld items, which an upstream could make as long as it likes.
const maxListed = 50

func (c *Client) readBody(ctx context.Context, response *http.Response, request Request, reply *Reply) error {
	body, err := egress.ReadBody(response)
	if err != nil || len(body) == 0 {
		return err
	}
	file := &picket.File{ContentType: response.Header.Get("Content-Type"), Body: body}
	reading := picket.Request{
		URL: response.Request.URL.String(), File: file, Mode: "full", Format: formatFor(file.ContentType), Engine: "static",
		MaxLength: request.MaxLength, StartIndex: request.StartIndex,
	}
	result, err := c.reader.Observe(ctx, reading)
	// APIs answer in many kinds of text, such as forms and YAML.
	if _, unsupported := errors.AsType[*formats.UnsupportedError](err); unsupported && utf8.Valid(body) && !bytes.ContainsRune(body, 0) {
		file.ContentType = "text/plain; charset=utf-8"
		result, err = c.reader.Observe(ctx, reading)
	}
	if err != nil {
		return err
	}
	reply.Content, reply.TotalLength = c.keeper.Scrub(result.Content()), result.TotalLength()
	reply.Withheld, reply.Notes = slices.Clone(result.Withheld()), result.Notes()
	if next := result.NextIndex(); next > 0 {
		reply.NextIndex = &next
	}
	return nil
}

// formatFor keeps an API's JSON or text as it is, and a page's links.
func formatFor(contentType string) string {
	if strings.Contains(contentType, "html") {
		return "markdown"
	}
	return "text"
}

func (r *Reply) note(format string, arguments ...any) {
	r.Notes = append(r.Notes, page.Note(fmt.Sprintf(format, arguments...)))
}
