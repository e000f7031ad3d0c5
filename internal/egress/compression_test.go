package egress

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"picket/internal/page"
)

func readCompressed(t *testing.T, coding, text string, compress func(io.Writer) io.WriteCloser) ([]byte, error) {
	t.Helper()
	var body bytes.Buffer
	writer := compress(&body)
	if _, err := io.WriteString(writer, text); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return ReadBody(&http.Response{Header: http.Header{"Content-Encoding": {coding}}, Body: io.NopCloser(&body)})
}

func TestCompressedReplies(t *testing.T) {
	const text = "<p>The ferry leaves at nine."
	asBrotli := func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 1) }
	for coding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"br":      asBrotli,
		"x-gzip":  func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"Deflate": func(w io.Writer) io.WriteCloser { bare, _ := flate.NewWriter(w, 1); return bare },
	} {
		if body, err := readCompressed(t, coding, text, compress); string(body) != text || err != nil {
			t.Errorf("%s: %q, %v", coding, body, err)
		}
	}
	if _, err := readCompressed(t, "zstd", text, asBrotli); !errors.Is(err, errUnknownCoding) {
		t.Errorf("zstd: %v", err)
	}
	if _, err := readCompressed(t, "br", strings.Repeat("a", page.MaxTextBytes+1), asBrotli); !errors.Is(err, page.ErrTextTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
