package browser

import (
	"context"
	"encoding/base64"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/egress"
	"picket/internal/formats"
	"picket/internal/page"
)

// answerReply lets the browser show a page. Any other reply ends the read with
// its bytes, since fetching the address again would spend a one-time link.
func (i *interceptor) answerReply(session *devtools.Session, p *paused) proto.Request {
	header := http.Header{}
	for _, entry := range p.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	status := p.ResponseStatusCode
	i.Visit.NoteReply(header)
	kind, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	isDownload := strings.HasPrefix(strings.ToLower(header.Get("Content-Disposition")), "attachment") ||
		status == http.StatusNoContent || status == http.StatusResetContent
	isPage := (kind == "text/html" || kind == "application/xhtml+xml") && !isDownload
	isShown := !isDownload && (kind == "" || kind == "text/plain" || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml") || strings.HasPrefix(kind, "image/"))
	// A download that a page starts leaves that page to be read.
	if p.ResponseErrorReason != "" || isPage || status/100 == 3 && header.Get("Location") != "" || !isShown && i.page.Documents() > 0 {
		return proto.FetchContinueRequest{RequestID: p.RequestID}
	}
	body, err := takeBody(i.ctx, session, p, header)
	source := &page.Source{URL: withoutUser(p.Request.URL), Status: status, ContentType: header.Get("Content-Type"), Body: body}
	switch {
	case err != nil:
		i.abort(err)
	case kind == "" && len(body) > 0 && !isDownload && formats.IsHTML(source):
		typed := append([]*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}}, p.ResponseHeaders...)
		return proto.FetchFulfillRequest{RequestID: p.RequestID, ResponseCode: status, ResponseHeaders: typed, Body: body}
	default:
		i.abort(&NotHTMLError{Source: source})
	}
	return refuse(p)
}

func takeBody(ctx context.Context, session *devtools.Session, p *paused, header http.Header) ([]byte, error) {
	var taken proto.FetchTakeResponseBodyAsStreamResult
	if err := session.Do(ctx, proto.FetchTakeResponseBodyAsStream{RequestID: p.RequestID}, &taken); err != nil {
		return nil, err
	}
	header = http.Header{"Content-Type": header["Content-Type"]} // The browser has undone any compression.
	return egress.ReadBody(&http.Response{Header: header, Body: io.NopCloser(&stream{ctx: ctx, session: session, handle: taken.Stream})})
}

// stream reads a stream of the DevTools protocol.
type stream struct {
	ctx     context.Context
	session *devtools.Session
	handle  proto.IOStreamHandle
	unread  []byte
	ended   bool
}

const streamChunk = 1 << 20

func (s *stream) Read(buffer []byte) (n int, err error) {
	if len(s.unread) == 0 {
		if s.ended {
			return 0, io.EOF
		}
		var part proto.IOReadResult
		if err := s.session.Do(s.ctx, proto.IORead{Handle: s.handle, Size: new(streamChunk)}, &part); err != nil {
			return 0, err
		}
		if s.unread, s.ended = []byte(part.Data), part.EOF; part.Base64Encoded {
			s.unread, err = base64.StdEncoding.DecodeString(part.Data)
		}
	}
	n = copy(buffer, s.unread)
	s.unread = s.unread[n:]
	return n, err
}
