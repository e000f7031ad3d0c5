package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"picket"
	"picket/internal/page"
)

// typesByExtension is Picket's own, since the system's table differs between machines.
var typesByExtension = map[string]string{
	".txt": "text/plain", ".log": "text/plain", ".csv": "text/csv", ".tsv": "text/tab-separated-values",
	".md": "text/markdown", ".markdown": "text/markdown",
	".json": "application/json",
	".xml":  "application/xml", ".rss": "application/rss+xml", ".atom": "application/atom+xml",
	".pdf":  "application/pdf",
	".docx": "application/zip", ".xlsx": "application/zip", ".pptx": "application/zip", ".epub": "application/zip", // told apart by their content
	".html": "text/html", ".htm": "text/html", ".xhtml": "text/html",
}

// requestFor completes a request with a target from the command line: a URL, a file, or - for standard input.
func requestFor(target string, request picket.Request) (picket.Request, error) {
	if strings.Contains(target, "://") {
		request.URL = target
		return request, nil
	}
	body, err := readTarget(target)
	if errors.Is(err, fs.ErrNotExist) {
		return request, errors.New("no such file; an address must start with https:// or http://")
	}
	if err != nil {
		return request, err
	}
	request.File = &picket.File{ContentType: typesByExtension[strings.ToLower(filepath.Ext(target))], Body: body}
	return request, nil
}

func readTarget(target string) ([]byte, error) {
	in := os.Stdin
	if target != "-" {
		file, err := os.Open(target)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	body, err := io.ReadAll(io.LimitReader(in, page.MaxFileBytes+1))
	if len(body) > page.MaxFileBytes {
		return nil, fmt.Errorf("%w, and %w", page.ErrTextTooLarge, page.ErrFileTooLarge)
	}
	return body, err
}
