package pdf

import (
	"context"
	"runtime"
	"sync"
	"time"

	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
)

const (
	// maxPages bounds the pages that are read; a note counts the rest.
	maxPages = 5000
	// pagesPerWorker is the number of pages that justify one more instance.
	pagesPerWorker = 4
	// timeShare is the part of the time left that reading may take. Screening needs the rest.
	timeShare = 0.8
	// shortFile is the number of pages up to which a file is always read whole.
	shortFile = 2 * layout.SamplePages
	// stampLetters is about the most that a scanner or a registry prints on a scan.
	stampLetters = 150
)

// job is the reading of one file, by one or more instances.
type job struct {
	engine *Engine
	title  string
	total  int
	enough int // letters, or zero

	mu       sync.Mutex
	sheets   []*sheet // nil for one that was not reached
	next     int      // the first page that nobody has taken
	counted  int      // the pages before this one are read, and their letters counted
	letters  int
	limit    int // the first page that is not wanted
	isEnough bool
}

// sheet is a page that has been read.
type sheet struct {
	layout.Page
	failed    bool
	isPicture bool     // for the most part
	comments  []string // of annotations, which show only when opened
}

// Read builds the document of a PDF file. If time runs short, it returns the
// pages read so far and a note. If enough is not zero, it leaves a long file
// once it has at least so many characters, and marks the document Partial.
func (e *Engine) Read(ctx context.Context, content []byte, enough int) (*page.Document, error) {
	if len(content) > page.MaxFileBytes {
		return nil, page.ErrFileTooLarge
	}
	reading, cancel := context.WithCancel(ctx)
	if deadline, bounded := ctx.Deadline(); bounded {
		cancel()
		reading, cancel = context.WithTimeout(ctx, time.Duration(timeShare*float64(time.Until(deadline))))
	}
	defer cancel()

	j := &job{engine: e, enough: enough}
	var helpers sync.WaitGroup
	err := e.withFile(reading, content, func(f *file) error {
		j.title = f.wideText("FPDF_GetMetaText", f.document, f.key("Title"))
		j.total, j.limit = f.pages, min(f.pages, maxPages)
		j.sheets = make([]*sheet, j.limit)
		for range min(runtime.GOMAXPROCS(0), 4, j.limit/pagesPerWorker) - 1 {
			helpers.Go(func() { j.help(reading, content) })
		}
		return j.readPages(f)
	})
	if len(j.sheets) > 0 && err != nil {
		j.help(reading, content)
	}
	helpers.Wait()
	if err != nil && (ctx.Err() != nil || j.counted == 0) {
		return nil, err
	}
	return j.document(ctx)
}

// help reads pages in further instances. A page that breaks one costs only itself.
func (j *job) help(ctx context.Context, content []byte) {
	for opened := true; opened && j.hasPagesLeft(); {
		opened = false
		_ = j.engine.withFile(ctx, content, func(f *file) error { // the page is marked as failed
			opened = true
			return j.readPages(f)
		})
	}
}

func (j *job) hasPagesLeft() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.next < j.limit
}

func (j *job) readPages(f *file) error {
	for f.err == nil {
		j.mu.Lock()
		index, wanted := j.next, j.next < j.limit
		j.next++
		j.mu.Unlock()
		if !wanted {
			return nil
		}
		read, err := j.engine.readPage(f, index)
		if f.ctx.Err() != nil {
			return f.ctx.Err()
		}
		if err != nil {
			read = &sheet{failed: true}
		}
		j.record(index, read)
	}
	return f.err
}

// record counts letters in the order of the pages, so that where reading stops does not depend on timing.
func (j *job) record(index int, read *sheet) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.sheets[index] = read
	for j.counted < j.limit && j.sheets[j.counted] != nil {
		j.letters += j.sheets[j.counted].Letters
		j.counted++
		if j.letters > page.MaxTextBytes {
			j.limit = j.counted
		}
		if stop := max(layout.SamplePages, j.counted) + layout.Reach; j.enough > 0 && j.letters > j.enough && j.total > shortFile && stop < j.limit {
			j.limit, j.isEnough = stop, true
		}
	}
}

func (j *job) document(ctx context.Context) (*page.Document, error) {
	if j.letters > page.MaxTextBytes {
		return nil, page.ErrTextTooLarge
	}
	doc := &page.Document{Title: j.title, Partial: j.isEnough && j.counted == j.limit}
	pages := make([]*layout.Page, j.counted)
	var failed, blank, stamped []int
	for i, s := range j.sheets[:j.counted] {
		pages[i], doc.Undrawn = &s.Page, append(doc.Undrawn, s.comments...)
		switch {
		case s.failed:
			failed = append(failed, i+1)
		case s.Letters == 0:
			blank = append(blank, i+1)
		case s.isPicture && s.Letters < stampLetters:
			stamped = append(stamped, i+1)
		}
	}
	root, read, err := layout.Compose(ctx, pages)
	if err != nil {
		return nil, err
	}
	doc.Root = root
	doc.NoteIf(doc.Partial, "The PDF has %d pages, and the length given is that of the first %d. Ask for the next part, or use find or outline, to have all of them read.", j.total, read)
	doc.NoteIf(!doc.Partial && read < j.total, "Only the first %d of %d pages were read.", read, j.total)
	if len(failed) > 0 {
		doc.NoteIf(true, "Pages that could not be read: %d, the first being page %d.", len(failed), failed[0])
	}
	const look = " Words in scans and pictures are not read: to look at such a page, give picket_screenshot the address with #page=%d."
	if len(blank) > 0 {
		doc.NoteIf(true, "Pages with no visible text: %d of %d."+look, len(blank), j.counted, blank[0])
	}
	if len(stamped) > 0 {
		doc.NoteIf(true, "Pages that are mostly a picture: %d of %d."+look, len(stamped), j.counted, stamped[0])
	}
	doc.NoteIf(len(doc.Undrawn) > 0, "Comments that show only when opened are left out (%d).", len(doc.Undrawn))
	return doc, nil
}
