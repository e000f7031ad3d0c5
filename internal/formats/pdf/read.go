package pdf

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/sync/errgroup"

	"picket/internal/page"
)

const (
	// maxPages bounds the pages that are read; a note counts the rest.
	maxPages = 5000
	// pagesPerWorker is the number of pages that justify one more instance.
	pagesPerWorker = 4
	// timeShare is the part of the time left that reading may take. Screening needs the rest.
	timeShare = 0.8
)

// job is the reading of one file, by one or more instances.
type job struct {
	content []byte
	title   string
	total   int
	pages   []*sheet // nil for one that was not reached
	next    atomic.Int64
	letters atomic.Int64
}

// sheet is a page that has been read.
type sheet struct {
	lines  []line
	failed bool
}

// Read builds the document of a PDF file. If time runs short, it returns the
// pages read so far and a note.
func (e *Engine) Read(ctx context.Context, content []byte) (*page.Document, error) {
	if len(content) > page.MaxPDFBytes {
		return nil, page.ErrPDFTooLarge
	}
	reading, cancel := context.WithCancel(ctx)
	if deadline, bounded := ctx.Deadline(); bounded {
		cancel()
		reading, cancel = context.WithTimeout(ctx, time.Duration(timeShare*float64(time.Until(deadline))))
	}
	defer cancel()

	j := &job{content: content}
	var helpers errgroup.Group
	err := e.withInstance(reading, func(instance pdfium.Pdfium) error {
		doc, err := j.open(instance)
		if err == nil {
			err = j.describe(instance, doc)
		}
		if err != nil {
			return err
		}
		for range min(runtime.GOMAXPROCS(0), 4, len(j.pages)/pagesPerWorker) - 1 {
			helpers.Go(func() error { return e.withInstance(reading, j.help(reading)) })
		}
		j.readPages(reading, instance, doc)
		return nil
	})
	_ = helpers.Wait() // a helper that fails leaves its pages to the others
	if err != nil && (ctx.Err() != nil || len(j.pages) == 0 || j.pages[0] == nil) {
		return nil, err
	}
	return j.document()
}

func (j *job) open(instance pdfium.Pdfium) (references.FPDF_DOCUMENT, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &j.content})
	switch {
	case errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity):
		return "", ErrEncrypted
	case err != nil:
		return "", ErrDamaged
	}
	return opened.Document, nil
}

func (j *job) describe(instance pdfium.Pdfium, doc references.FPDF_DOCUMENT) error {
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc})
	if err != nil || count.PageCount < 0 {
		return ErrDamaged
	}
	j.total, j.pages = count.PageCount, make([]*sheet, min(count.PageCount, maxPages))
	if title, err := instance.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: doc, Tag: "Title"}); err == nil {
		j.title = title.Value
	}
	return nil
}

func (j *job) help(ctx context.Context) func(pdfium.Pdfium) error {
	return func(instance pdfium.Pdfium) error {
		doc, err := j.open(instance)
		if err == nil {
			j.readPages(ctx, instance, doc)
		}
		return err
	}
}

func (j *job) readPages(ctx context.Context, instance pdfium.Pdfium, doc references.FPDF_DOCUMENT) {
	for j.letters.Load() <= page.MaxTextBytes {
		index := int(j.next.Add(1)) - 1
		if index >= len(j.pages) {
			return
		}
		letters, err := readPage(instance, doc, index)
		if ctx.Err() != nil {
			return
		}
		j.letters.Add(int64(len(letters)))
		j.pages[index] = &sheet{lines: linesOf(letters), failed: err != nil}
	}
}

func (j *job) document() (*page.Document, error) {
	if j.letters.Load() > page.MaxTextBytes {
		return nil, page.ErrTextTooLarge
	}
	var lines []line
	read, failed, blank := 0, 0, 0
	for ; read < len(j.pages) && j.pages[read] != nil; read++ {
		s := j.pages[read]
		lines = append(lines, s.lines...)
		if s.failed {
			failed++
		} else if !anySeen(s.lines) {
			blank++
		}
	}
	doc := &page.Document{Title: j.title, Root: compose(lines)}
	doc.NoteIf(read < j.total, "Only the first %d of %d pages were read.", read, j.total)
	doc.NoteIf(failed > 0, "Pages that could not be read: %d.", failed)
	doc.NoteIf(blank > 0, "Pages with no visible text: %d of %d. Words in scans and pictures are not read.", blank, read)
	nodes := 0
	for range doc.Root.All() {
		nodes++
	}
	if nodes > page.MaxNodes {
		return nil, page.ErrTooManyNodes
	}
	return doc, nil
}
