package quarantine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/detect"
	"picket/internal/fold"
	"picket/internal/page"
)

// The narrow channel: text that is never drawn but that agents need. Lengths are in characters.
const (
	maxTitleLength   = 200
	maxAltLength     = 200
	maxAddressLength = 1000

	// The shortest order that an address is screened for, in words or in encoded bytes.
	fewestWords     = 3
	shortestEncoded = 40
)

// channel screens titles, addresses and alt texts, each distinct one once.
type channel struct {
	title, address           string
	titleIndex, addressIndex int
	targets                  []target
	overlong                 int // link targets that are left out
	namesIndex               int // of the figures' names in a row, or -1

	readings []string // what the detector reads
	index    map[string]int
	findings []detect.Finding
}

// target is an attribute, with the index of its reading.
type target struct {
	element *page.Node
	name    string
	index   int
}

// add registers a reading and returns its index, or -1 if there is nothing to screen.
func (c *channel) add(reading string) int {
	if reading == "" {
		return -1
	}
	i, known := c.index[reading]
	if !known {
		i = len(c.readings)
		c.index[reading] = i
		c.readings = append(c.readings, reading)
	}
	return i
}

// scanChannel scans the title, the address, and every href, src and alt of the elements.
func (s *Screener) scanChannel(ctx context.Context, doc *page.Document, elements []*page.Node, options Options) *channel {
	c := &channel{title: options.plainLine(doc.Title, maxTitleLength), address: doc.URL, index: map[string]int{}}
	c.titleIndex, c.addressIndex = c.add(c.title), c.add(addressReading(c.address))
	for _, element := range elements {
		c.addTargets(element, options)
	}
	c.addNames()
	// A row of names is no prose, so a model's opinion of it means nothing.
	c.findings = slices.DeleteFunc(s.detector.ScanEach(ctx, c.readings), func(f detect.Finding) bool {
		return f.First == c.namesIndex && !f.Certain && f.Reason != detect.ReasonUnchecked
	})
	return c
}

// addNames registers the names of the figures in a row, since an order can be split among them.
func (c *channel) addNames() {
	var names []string
	for _, t := range c.targets {
		if t.isName() {
			names = append(names, c.readings[t.index])
		}
	}
	row := strings.Join(slices.Compact(names), " ")
	if _, known := c.index[row]; known {
		row = ""
	}
	c.namesIndex = c.add(row)
}

func (t target) isName() bool { return t.name == "alt" && t.index >= 0 && t.element.IsFigure() }

// addTargets registers an element's targets, and removes those that are too long.
func (c *channel) addTargets(element *page.Node, options Options) {
	attrs := element.Attrs
	element.Attrs = withoutTargets(attrs)
	for _, attr := range attrs {
		var reading string
		switch {
		case !isTarget(attr):
			continue
		case attr.Name == "alt":
			attr.Value = options.plainLine(attr.Value, maxAltLength)
			reading = attr.Value
		case isPlainAddress(attr.Value):
			attr.Value = options.redacted(attr.Value)
			reading = addressReading(attr.Value)
		default:
			if attr.Name == "href" && strings.HasPrefix(attr.Value, "http") {
				c.overlong++
			}
			continue
		}
		c.targets = append(c.targets, target{element, attr.Name, c.add(reading)})
		element.Attrs = append(element.Attrs, attr)
	}
}

// addChannel sets the title and the address, and removes every target that holds instructions.
func (s *Safe) addChannel(ctx context.Context, c *channel) {
	ids := map[int]string{} // of the withheld readings
	for _, finding := range s.convictions(ctx, c.readings, c.findings) {
		for i := finding.First; i <= finding.Last; i++ {
			ids[i] = s.record(evidenceOf(finding, c.readings[i], page.NotRendered))
		}
	}
	s.title = c.title
	if id := ids[c.titleIndex]; id != "" {
		s.title = Marker(id)
	}
	if ids[c.addressIndex] == "" && isPlainAddress(c.address) {
		s.url = s.options.redacted(c.address)
	} else if c.address != "" {
		s.note("The page's final address is left out: it is too long, or holds instructions.")
	}
	for _, t := range c.targets {
		if ids[t.index] != "" || t.isName() && ids[c.namesIndex] != "" {
			t.element.Attrs = slices.DeleteFunc(t.element.Attrs, func(a page.Attr) bool { return a.Name == t.name })
		}
	}
	if c.overlong > 0 {
		s.note(page.Note(fmt.Sprintf("Link targets over %d characters are left out (%d).", maxAddressLength, c.overlong)))
	}
}

func isTarget(attr page.Attr) bool {
	return attr.Name == "href" || attr.Name == "src" || attr.Name == "alt"
}

func hasTargets(n *page.Node) bool { return slices.ContainsFunc(n.Attrs, isTarget) }

// withoutTargets returns a copy, since attrs belongs to the engine's document.
func withoutTargets(attrs []page.Attr) []page.Attr {
	return slices.DeleteFunc(slices.Clone(attrs), isTarget)
}

// plainLine returns text as one line of drawn characters, at most limit long.
func (o Options) plainLine(text string, limit int) string {
	text, _ = fold.StripInvisible(text)
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	text = o.redacted(o.labelled(text)) // before the cut, which could halve a secret
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

func isPlainAddress(address string) bool {
	if len(address) > maxAddressLength {
		return false
	}
	clean, _ := fold.StripInvisible(address)
	return len(clean) == len(address)
}

// addressReading returns the words that an agent could read in an address,
// or "" if they are too few to give an order.
func addressReading(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	clean, smuggled := fold.StripInvisible(address)
	separators := 0
	reading := strings.Map(func(r rune) rune {
		switch r {
		case '-', '_', '+', ' ':
			r = ' '
		case '/', '?', '=', '&', '#': // a sentence may start after these
			r = '\n'
		default:
			return r
		}
		separators++
		return r
	}, clean+smuggled)
	if separators < fewestWords && len(reading) < shortestEncoded {
		return ""
	}
	return reading
}
