package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/client/transport"

	"picket/canon"
	"picket/internal/address"
	"picket/internal/frame"
)

func newHTTPLink(launch canon.Launch) (transport.Interface, error) {
	address, err := url.Parse(launch.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New(`it needs a "command", or a "url" that starts with http:// or https://`)
	}
	client := &http.Client{Transport: checkedTransport{}}
	quiet := slog.New(slog.DiscardHandler) // its messages quote the server
	if launch.Type == "sse" || launch.Type == "" && strings.HasSuffix(address.Path, "/sse") {
		return transport.NewSSE(launch.URL, transport.WithHTTPClient(client), transport.WithHeaders(launch.Headers), transport.WithSSELogger(quiet))
	}
	return transport.NewStreamableHTTP(launch.URL, transport.WithHTTPBasicClient(client), transport.WithHTTPHeaders(launch.Headers),
		transport.WithHTTPLogger(quiet), transport.WithContinuousListening()) //nolint:staticcheck // how a server with a handshake reports changes
}

// withoutAddress drops the URL from an error, since it may hold a key.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// checkedTransport holds an HTTP server's frames to the same rules as a process's.
type checkedTransport struct{}

func (checkedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	kind := strings.ToLower(response.Header.Get("Content-Type"))
	switch {
	case response.StatusCode/100 == 3 && !staysOnOrigin(response):
		response.Body.Close()
		return nil, errors.New("the server redirects to another origin, which is not the one that was pinned")
	case response.StatusCode != http.StatusOK:
	case strings.Contains(kind, "text/event-stream"):
		events := bufio.NewScanner(response.Body)
		events.Buffer(nil, frame.MaxBytes)
		response.Body = &checkedEvents{Closer: response.Body, lines: events}
	case strings.Contains(kind, "application/json"):
		if response.Body, err = checkedBody(response.Body); err != nil {
			return nil, refusedFrame(err)
		}
	}
	return response, nil
}

func staysOnOrigin(response *http.Response) bool {
	next, err := response.Location()
	return err == nil && address.Origin(next) == address.Origin(response.Request.URL)
}

func checkedBody(body io.ReadCloser) (io.ReadCloser, error) {
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, frame.MaxBytes+1))
	if err == nil {
		err = checkFrame(data)
	}
	return io.NopCloser(bytes.NewReader(data)), err
}

func checkFrame(data []byte) error {
	if len(data) > frame.MaxBytes {
		return frame.ErrTooLarge
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if _, refusal := frame.Parse(data); refusal != nil {
		return refusal
	}
	return nil
}

// checkedEvents passes a stream on event by event, and ends it at a bad frame.
type checkedEvents struct {
	io.Closer
	lines   *bufio.Scanner
	checked bytes.Buffer
}

func (e *checkedEvents) Read(buffer []byte) (int, error) {
	if e.checked.Len() == 0 {
		if err := e.next(); err != nil {
			e.checked.Reset()
			return 0, err
		}
	}
	return e.checked.Read(buffer)
}

func (e *checkedEvents) next() error {
	var data []byte
	for e.checked.Len() <= frame.MaxBytes && e.lines.Scan() {
		// A lone carriage return would end a line for some readers and not for others.
		line := bytes.ReplaceAll(e.lines.Bytes(), []byte("\r"), nil)
		fmt.Fprintf(&e.checked, "%s\n", line)
		if len(line) == 0 {
			break
		}
		if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(append(data, value...), '\n')
		}
	}
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong), e.checked.Len() > frame.MaxBytes:
		return refusedFrame(frame.ErrTooLarge)
	case err != nil:
		return err
	case e.checked.Len() == 0:
		return io.EOF
	}
	// What is no object, such as an endpoint's address or a ping, is no frame either.
	if err := checkFrame(data); err != nil && bytes.ContainsRune(data, '{') {
		return refusedFrame(err)
	}
	return nil
}
