package pdf

import (
	"bytes"
	"cmp"
	"errors"
)

// The ways in which a file can be unreadable. PDFium's own words are not passed on.
var (
	ErrEncrypted = errors.New("the PDF is protected by a password")
	ErrLocked    = errors.New("the PDF is locked by a certificate or by rights management")
	ErrNotPDF    = errors.New("the file is not a PDF, though it is said to be one")
	ErrTruncated = errors.New("the PDF is cut short: its end is missing, as after a broken download")
	ErrDamaged   = errors.New("the PDF is damaged: its pages cannot be found")
)

// file is a PDF that is open in an instance.
type file struct {
	*instance
	document handle
	form     handle // the environment that draws form fields
	pages    int
	fonts    map[handle]*font
}

func (i *instance) open(content []byte) (*file, error) {
	data := i.allocate(len(content) + 1)
	copy(i.bytes(data, len(content)), content)
	f := &file{instance: i, fonts: map[handle]*font{}, document: i.pointer("FPDF_LoadMemDocument", data, handle(len(content)), 0)}
	if f.document != 0 {
		f.pages = i.integer("FPDF_GetPageCount", f.document)
	}
	if f.pages <= 0 {
		return nil, whyUnreadable(content, i.integer("FPDF_GetLastError"))
	}
	const infoSize = 256 // at least that of FPDF_FORMFILLINFO
	info := i.allocate(infoSize)
	copy(i.bytes(info, infoSize), append([]byte{1}, make([]byte, infoSize)...)) // version 1, with no callbacks
	f.form = i.pointer("FPDFDOC_InitFormFillEnvironment", f.document, info)
	return f, i.err
}

func whyUnreadable(content []byte, code int) error {
	const needsPassword, unknownSecurity, margin = 4, 5, 1024
	switch {
	case code == needsPassword:
		return ErrEncrypted
	case code == unknownSecurity:
		return ErrLocked
	case !bytes.Contains(content[:min(len(content), margin)], []byte("%PDF")):
		return ErrNotPDF
	case !bytes.Contains(content[max(0, len(content)-margin):], []byte("%%EOF")):
		return ErrTruncated
	}
	return ErrDamaged
}

// loadPage loads a page, counted from zero, and gives its form fields their appearances.
func (f *file) loadPage(index int) (handle, error) {
	loaded := f.pointer("FPDF_LoadPage", f.document, handle(index))
	if loaded == 0 {
		return 0, cmp.Or(f.err, ErrDamaged)
	}
	f.call("FORM_OnAfterLoadPage", loaded, f.form)
	return loaded, f.err
}
