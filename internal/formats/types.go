package formats

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"picket/internal/formats/office"
	"picket/internal/page"
)

type format uint8

const (
	unsupported format = iota
	hypertext
	plainText
	markdown
	jsonText
	xmlText
	separatedValues
	portableDocument
	officeFile // or an EPUB
)

// IsHTML reports whether source is an HTML page.
func IsHTML(source *page.Source) bool { return formatOf(mediaTypeOf(source)) == hypertext }

var separatedName = regexp.MustCompile(`(?i)^[^?#]*\.[ct]sv($|[?#])`)

// mediaTypeOf returns the declared type, or what the content looks like if that says more.
func mediaTypeOf(source *page.Source) string {
	declared := withoutParameters(source.ContentType)
	switch isBinary := formatOf(declared) == unsupported || formatOf(declared) >= portableDocument; {
	case bytes.HasPrefix(bytes.TrimLeft(source.Body, "\uFEFF\x00\t\r\n "), []byte("%PDF-")): // servers mislabel downloads in every way
		return "application/pdf"
	case office.HasSignature(source.Body):
		return "application/zip"
	case declared == "application/vnd.ms-excel" && !bytes.HasPrefix(bytes.TrimSpace(source.Body), []byte("<")): // as Windows labels CSV
		return "text/csv"
	case (declared == "text/plain" || declared == "" || isBinary) && separatedName.MatchString(source.URL):
		return "text/csv"
	case declared != "" && !strings.HasSuffix(declared, "/octet-stream") && declared != "application/vnd.ms-excel":
		return declared
	}
	sniffed := withoutParameters(http.DetectContentType(source.Body))
	if !strings.HasPrefix(sniffed, "text/") {
		return sniffed
	}
	// A byte order mark, or the zeros of UTF-16, hide markup from the sniffer.
	head := bytes.ReplaceAll(source.Body[:min(len(source.Body), 1024)], []byte{0}, nil)
	start := strings.ToLower(strings.TrimLeft(strings.ToValidUTF8(string(head), ""), "\uFEFF \t\r\n"))
	switch {
	case !strings.HasPrefix(start, "<"):
		return "text/plain"
	case strings.HasPrefix(start, "<rss") || strings.HasPrefix(start, "<feed") || strings.HasPrefix(start, "<?xml") && !strings.Contains(start, "<html"):
		return "text/xml"
	}
	return "text/html"
}

func withoutParameters(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func formatOf(mediaType string) format {
	family, subtype, _ := strings.Cut(mediaType, "/")
	if family != "text" && family != "application" {
		return unsupported
	}
	subtype = strings.TrimPrefix(subtype, "x-")
	if subtype == "xhtml+xml" {
		return hypertext
	}
	if strings.HasPrefix(subtype, "vnd.openxmlformats-officedocument.") || strings.Contains(subtype, ".macroenabled.") {
		return officeFile
	}
	switch subtype[strings.LastIndexByte(subtype, '+')+1:] {
	case "html":
		return hypertext
	case "markdown":
		return markdown
	case "json", "jsonl", "ndjson":
		return jsonText
	case "xml":
		return xmlText
	case "csv", "tab-separated-values":
		return separatedValues
	case "zip":
		return officeFile
	case "pdf":
		return portableDocument
	case "javascript", "yaml", "toml", "sh", "sql":
		return plainText
	}
	if family == "text" {
		return plainText
	}
	return unsupported
}

// UnsupportedError refuses a type of document that Picket does not read.
type UnsupportedError struct {
	// Type is from a fixed list and never a server's own words. It is empty for a type that is not on the list.
	Type string
}

func (e *UnsupportedError) Error() string {
	what := "this type of content"
	if e.Type != "" {
		what = "content of type " + e.Type
	}
	return "cannot read " + what + ": Picket reads HTML, plain text, Markdown, CSV, JSON, XML, feeds, PDF, Word, Excel, PowerPoint and EPUB"
}

var namedTypes = []string{
	"image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/svg+xml", "audio/mpeg", "video/mp4",
	"application/octet-stream", "application/zip", "application/gzip", "application/x-gzip", "application/x-tar",
	"application/wasm", "application/msword", "application/rtf",
}

func refusal(mediaType string) error {
	if slices.Contains(namedTypes, mediaType) {
		return &UnsupportedError{mediaType}
	}
	switch family, _, _ := strings.Cut(mediaType, "/"); family {
	case "image", "audio", "video", "font", "model", "multipart":
		return &UnsupportedError{family + "/*"}
	}
	return &UnsupportedError{}
}
