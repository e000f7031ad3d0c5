package picket

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"picket/internal/egress"
	"picket/internal/page"
)

// DefaultMaxLength is how many characters a read returns unless asked otherwise.
const DefaultMaxLength = 20_000

// Request says what to read and how. Its zero values are the defaults.
type Request struct {
	// URL is the page to open. With HTML or File, it is only the base of their links.
	URL string `json:"url"`
	// HTML is a page to read as given. It gets no network.
	HTML string `json:"html"`
	// File is a saved document of any type that Picket reads. It gets no network.
	File *File `json:"-"`
	// Session, in place of those, reads a session's view, or with Download a file that it has downloaded.
	Session  string `json:"session"`
	Download string `json:"download"`

	Mode   string `json:"mode"`   // "main" or "full"
	Format string `json:"format"` // "markdown", "text" or "html"
	Engine string `json:"engine"` // "auto", "browser" or "static"

	// MaxLength and StartIndex page through the content, in characters.
	MaxLength  int `json:"max_length"`
	StartIndex int `json:"start_index"`

	Selector string `json:"selector"` // only what matches this CSS selector
	Find     string `json:"find"`     // only the sections that mention this phrase
	Outline  bool   `json:"outline"`  // only the headings, with their offsets
	Expand   bool   `json:"expand"`   // open tabs and accordions
	WaitFor  string `json:"wait_for"` // wait until this CSS selector matches
	Images   bool   `json:"images"`   // include image addresses and alt text

	// Task is what the agent is trying to do, for the judge.
	Task string `json:"task"`

	// Lease, if set, is the id of a lease with which the page is read signed in.
	Lease string `json:"lease"`
	// Progress, if set, is told each step.
	Progress func(step string) `json:"-"`

	visit  *egress.Visit // what the read carries from request to request
	enough int           // if not zero, a long file need only give so many characters
}

// File is a document's bytes, in the encoding that they declare, or UTF-8.
type File struct {
	ContentType string
	Body        []byte
}

// normalized returns the request with its defaults filled in, or says what is wrong with it.
func (r Request) normalized() (Request, error) {
	r.Mode, r.Format, r.Engine = cmp.Or(r.Mode, "main"), cmp.Or(r.Format, "markdown"), cmp.Or(r.Engine, "auto")
	r.MaxLength = cmp.Or(r.MaxLength, DefaultMaxLength)
	r.URL = strings.TrimSpace(r.URL)

	switch {
	case r.Download != "":
		return r, errors.New("give the session that the download is from")
	case r.URL == "" && !r.isInline():
		return r, errors.New("give a url or html to read")
	case r.HTML != "" && r.File != nil:
		return r, errors.New("give html or a file, not both")
	case len(r.HTML) > page.MaxTextBytes:
		return r, page.ErrTextTooLarge
	case r.MaxLength < 0 || r.StartIndex < 0:
		return r, errors.New("max_length and start_index cannot be negative")
	case r.Engine == "static" && r.needsBrowser():
		return r, errors.New("expand and wait_for need a browser; leave out engine: static")
	case r.Lease != "" && r.isInline():
		return r, errors.New("a lease is for a url; inline html gets no network")
	}
	return r, errors.Join(
		oneOf("mode", r.Mode, "main", "full"),
		oneOf("format", r.Format, "markdown", "text", "html"),
		oneOf("engine", r.Engine, "auto", "browser", "static"),
		checkAddress(r.URL),
		checkWaitFor(r.WaitFor),
	)
}

func (r Request) isInline() bool { return r.HTML != "" || r.File != nil }

func (r Request) needsBrowser() bool { return r.Engine == "browser" || r.Expand || r.WaitFor != "" }

func (r Request) report(step string) {
	if r.Progress != nil {
		r.Progress(step)
	}
}

func oneOf(name, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %.40q", name, strings.Join(choices, ", "), value)
}

func checkAddress(address string) error {
	if address == "" {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("the url is malformed: %w", errors.Unwrap(err))
	}
	if parsed.Scheme == "" {
		return errors.New("the url must start with https:// or http://")
	}
	return nil
}
