package picket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"picket/internal/egress"
	"picket/internal/formats"
	"picket/quarantine"
)

// Reply is an upstream's answer, without secrets and after quarantine.
type Reply struct {
	Verdict string `json:"verdict"`
	// Approval is the id of the question, if the request waits for a person.
	Approval string `json:"approval,omitzero"`
	Status   int    `json:"status"`
	// Headers holds the few that a caller needs, by their names in lower case.
	Headers     map[string]string `json:"headers"`
	Withheld    []quarantine.Item `json:"withheld"`
	Notes       []string          `json:"notes"`
	TotalLength int               `json:"total_length"`
	NextIndex   *int              `json:"next_index"`
	Notice      string            `json:"notice"`
	Content     string            `json:"untrusted_content"`
}

var shownHeaders = []string{"content-type", "location", "link", "etag", "retry-after", "www-authenticate"}

// maxHeaderLength is in characters.
const maxHeaderLength = 2000

// readReply never fails: the request has taken effect, so its caller must learn the status.
func (r *Reader) readReply(ctx context.Context, response *http.Response, request LeasedRequest) *Reply {
	reply := &Reply{Verdict: Allow.String(), Status: response.StatusCode, Notice: notice, Headers: map[string]string{}}
	if err := r.readBody(ctx, response, request, reply); err != nil {
		reply.note("The request was made, but its reply cannot be shown: %s", r.gate.Keeper.Scrub(err.Error()))
	}
	for _, name := range shownHeaders {
		value := r.gate.Keeper.Scrub(strings.Join(response.Header.Values(name), ", "))
		if value == "" {
			continue
		}
		screened := r.screener.Text(ctx, fmt.Sprintf("%.*s", maxHeaderLength, value))
		reply.Headers[name] = r.gate.Keeper.Scrub(reply.list(screened))
	}
	if reply.Headers["location"] != "" && response.StatusCode/100 == 3 {
		reply.note("The redirect was not followed.")
	}
	if len(reply.Withheld) > 0 {
		reply.Verdict = Quarantine.String()
	}
	reply.Withheld = reply.Withheld[:min(len(reply.Withheld), maxListed)]
	return reply
}

// list adds what was withheld from a header to the reply's items, and returns the header with their ids.
func (r *Reply) list(header quarantine.SafeText) string {
	var renames []string
	for _, item := range header.Withheld() {
		id := fmt.Sprint("w", len(r.Withheld)+1)
		renames, item.ID = append(renames, quarantine.Marker(item.ID), quarantine.Marker(id)), id
		r.Withheld = append(r.Withheld, item)
	}
	return strings.NewReplacer(renames...).Replace(header.String())
}

func (r *Reader) readBody(ctx context.Context, response *http.Response, request LeasedRequest, reply *Reply) error {
	body, err := egress.ReadBody(response)
	if err != nil || len(body) == 0 {
		return err
	}
	if utf8.Valid(body) {
		body = []byte(r.gate.Keeper.ScrubEcho(string(body)))
	}
	file := &File{ContentType: response.Header.Get("Content-Type"), Body: body}
	reading := Request{
		URL: response.Request.URL.String(), File: file, Mode: "full", Format: formatFor(file.ContentType), Engine: "static",
		MaxLength: request.MaxLength, StartIndex: request.StartIndex,
	}
	result, err := r.observe(ctx, reading)
	// APIs answer in many kinds of text, such as forms and YAML.
	if _, unsupported := errors.AsType[*formats.UnsupportedError](err); unsupported && utf8.Valid(body) && !bytes.ContainsRune(body, 0) {
		file.ContentType = "text/plain; charset=utf-8"
		result, err = r.observe(ctx, reading)
	}
	if err != nil {
		return err
	}
	reply.Content, reply.TotalLength = r.gate.Keeper.Scrub(result.Content()), result.TotalLength()
	reply.Withheld = result.Withheld()
	for _, note := range result.Notes() {
		reply.note("%s", note)
	}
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
	r.Notes = append(r.Notes, fmt.Sprintf(format, arguments...))
}
