package picket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"picket/browser"
	"picket/internal/govern"
	"picket/internal/page"
)

// sessionFiles are a session's downloads and uploads.
type sessionFiles struct {
	config SessionConfig
	// instead, if set, is given each download, and none is kept.
	instead func(data []byte)
	kept    []keptFile
	noted   int // how many of those the agent has been told of
}

type keptFile struct {
	name   string
	size   int
	origin govern.Served // the page that it came from
}

var (
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)
	// A system runs a file with one of these endings when it is opened.
	runnable = regexp.MustCompile(`^(exe|com|bat|cmd|scr|msi|lnk|url|scf|hta|vbs|js|ps1|reg|jar|desktop|command|app)$`)
	// Windows takes these for devices.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\d)$`)
)

// safeName splits a suggested name into a stem and an ending. They are too
// short and plain to be a path, a hidden file, an option or a sentence.
func safeName(suggested string) (stem, ending string) {
	const mostWords, longestStem, longestEnding = 3, 32, 8
	ending = filepath.Ext(suggested)
	words := strings.Fields(unsafeInName.ReplaceAllString(strings.TrimSuffix(suggested, ending), " "))
	stem = strings.Join(words[:min(len(words), mostWords)], "-")
	if stem = strings.TrimRight(stem[:min(len(stem), longestStem)], "-"); stem == "" || deviceName.MatchString(stem) {
		stem = "download"
	}
	switch ending = strings.ToLower(unsafeInName.ReplaceAllString(ending, "")); {
	case ending == "" || len(ending) > longestEnding:
		return stem, ""
	case runnable.MatchString(ending):
		return stem, "." + ending + ".txt"
	}
	return stem, "." + ending
}

// keep saves a download, and never over another file.
func (f *sessionFiles) keep(suggested string, data []byte) error {
	if f.instead != nil {
		f.instead(data)
		return nil
	}
	if err := os.MkdirAll(f.config.Downloads, 0o700); err != nil {
		return fmt.Errorf("keeping a download: %w", err)
	}
	stem, ending := safeName(suggested)
	for copies, name := 1, stem+ending; ; copies, name = copies+1, fmt.Sprint(stem, "-", copies+1, ending) {
		file, err := os.OpenFile(filepath.Join(f.config.Downloads, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			_, err = file.Write(data)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return fmt.Errorf("keeping a download: %w", err)
		}
		f.kept = append(f.kept, keptFile{name: name, size: len(data)})
		return nil
	}
}

// takeNotes tells of the downloads that are new, and takes them to have come from a page.
func (f *sessionFiles) takeNotes(origin govern.Served) (notes []page.Note) {
	for ; f.noted < len(f.kept); f.noted++ {
		file := &f.kept[f.noted]
		file.origin = origin
		notes = append(notes, page.Note(fmt.Sprintf("Downloaded %s (%d bytes). Read it with picket_observe, session and download.", file.name, file.size)))
	}
	return notes
}

// readUpload reads a file in the folder of downloads or in a folder of uploads. No link leads out of those.
func (f *sessionFiles) readUpload(path string) (name string, data []byte, err error) {
	for _, folder := range append([]string{f.config.Downloads}, f.config.Uploads...) {
		inside := path
		if filepath.IsAbs(path) {
			inside, _ = filepath.Rel(folder, path)
		}
		if data, err = readWithin(folder, inside); err == nil || errors.Is(err, errFileTooLarge) {
			return filepath.Base(path), data, err
		}
	}
	return "", nil, errors.New("no such file in the folder of downloads, or in a folder that the person has set in PICKET_UPLOADS")
}

var errFileTooLarge = fmt.Errorf("the file is over the limit of %d MiB", browser.MaxFileBytes>>20)

func readWithin(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fs.ErrInvalid
	case info.Size() > browser.MaxFileBytes:
		return nil, errFileTooLarge
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, browser.MaxFileBytes))
}

// readDownload reads one of the session's own downloads as a document.
func (s *Session) readDownload(ctx context.Context, request Request) (*Result, error) {
	i := slices.IndexFunc(s.files.kept, func(file keptFile) bool { return file.name == request.Download })
	if i < 0 {
		return nil, errors.New("this session has downloaded no such file; give the name that its note gave")
	}
	data, err := readWithin(s.files.config.Downloads, request.Download)
	if err != nil {
		return nil, errors.New("the download is no longer in its folder")
	}
	request.File = &File{ContentType: mime.TypeByExtension(filepath.Ext(request.Download)), Body: data}
	request.Session, request.Download = "", ""
	result, err := s.reader.observe(ctx, request)
	if err != nil {
		return nil, err
	}
	served := s.files.kept[i].origin
	served.Text = result.Content()
	return result, s.reader.gate.NoteServed(ctx, served)
}
