package egress

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
)

// maxCodings bounds the decoders, and so the memory, that one reply can ask for.
const maxCodings = 2

var errUnknownCoding = &Failure{Cause: "the server compressed its reply in a way that was not asked for; only gzip, deflate and br are read"}

// decompressed returns a reply's body without its Content-Encoding, and takes that out of
// its header. net/http undoes only gzip, but servers send what they have stored.
func decompressed(response *http.Response) (io.Reader, error) {
	codings := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(response.Header.Values("Content-Encoding"), " "), ",", " ")))
	if len(codings) > maxCodings {
		return nil, errUnknownCoding
	}
	var body io.Reader = response.Body
	for _, coding := range slices.Backward(codings) {
		buffered := bufio.NewReader(body)
		start, _ := buffered.Peek(2) // a failure comes again at the first read
		var err error
		switch body = buffered; {
		case len(start) == 0: // as for HEAD
		case coding == "br":
			body = brotli.NewReader(body)
		case coding == "gzip" || coding == "x-gzip":
			body, err = gzip.NewReader(body)
		case coding == "deflate" && isZlibHeader(start):
			body, err = zlib.NewReader(body)
		case coding == "deflate": // browsers also take it bare
			body = flate.NewReader(body)
		case coding == "zstd" || coding == "compress" || coding == "dcb" || coding == "dcz":
			return nil, errUnknownCoding
		default: // "identity", or a mistake such as "utf-8", which browsers pass over
		}
		if err != nil {
			return nil, describe(err)
		}
		response.Header.Del("Content-Encoding")
		response.Header.Del("Content-Length")
	}
	return body, nil
}

// isZlibHeader applies the check of RFC 1950: the method is 8, and the two bytes are a multiple of 31.
func isZlibHeader(start []byte) bool {
	return len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0
}
