// Package inspect writes a report for people: a page's screenshot, a box round
// everything that was kept from the agent, and what the agent received.
//
// The report is one file with no script, and it loads nothing. It holds the
// withheld text, so it must never be given to an agent.
package inspect

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/png"
	"io"
	"strings"
	"unicode"

	"picket"
	"picket/internal/page"
)

//go:embed report.html
var reportTemplate string

// report is what the template shows.
type report struct {
	Verdict, Title, URL string
	Engine              page.Engine
	Picture             *picture
	Withheld, Hidden    []item
	Unlisted            int // hidden passages past the limit
	Received            string
}

type picture struct {
	Address       template.URL
	Width, Height int
}

// Write writes the report of an inspection as HTML.
func Write(w io.Writer, inspection *picket.Inspection) error {
	result := inspection.Result
	r := report{
		Verdict:  result.Verdict().String(),
		Title:    result.Title(),
		URL:      result.URL(),
		Engine:   result.Engine(),
		Received: result.String(),
	}
	if doc := inspection.Document; doc != nil {
		var err error
		if r.Picture, err = pictureOf(doc.Screenshot); err != nil {
			return err
		}
		r.Withheld = withheldItems(inspection.Evidence, r.Picture)
		r.Hidden, r.Unlisted = hiddenItems(doc.Root, inspection.Evidence, r.Picture)
	}
	layout, err := template.New("report").Funcs(template.FuncMap{"spelled": spelled}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	return layout.Execute(w, r)
}

func pictureOf(screenshot []byte) (*picture, error) {
	if screenshot == nil {
		return nil, nil
	}
	size, err := png.DecodeConfig(bytes.NewReader(screenshot))
	if err != nil {
		return nil, fmt.Errorf("reading the screenshot: %w", err)
	}
	address := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(screenshot))
	return &picture{address, size.Width, size.Height}, nil
}

// spelled writes out the characters that would reorder a text or hide in it.
func spelled(text string) string {
	const zeroWidthNonJoiner, zeroWidthJoiner = '\u200c', '\u200d'
	var plain strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Cf) && !unicode.IsSpace(r) && r != zeroWidthNonJoiner && r != zeroWidthJoiner {
			fmt.Fprintf(&plain, "[%U]", r)
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
