package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// fileReader is a process that turns a file into Markdown.
type fileReader struct {
	name       string
	extensions string
	pid        int
	read       func(path string) string
}

// startPicketOnFiles serves the scratch folder to Picket, which also fetches and screens what it reads.
func startPicketOnFiles(ctx context.Context) (c *client, observe func(path string, length int) string, stop func()) {
	server, c := httptest.NewServer(http.FileServer(http.Dir(scratch()))), picketPeer.start(ctx)
	return c, func(path string, length int) string {
		return c.call("picket_observe", map[string]any{"url": server.URL + strings.TrimPrefix(path, scratch()), "max_length": length})
	}, func() { c.close(); server.Close() }
}

// startPythonReader returns a reader that ends with this process.
func startPythonReader(name, extensions string) fileReader {
	process := commandIn(scratch(), "python3", must(filepath.Abs("time_documents.py")), name)
	in, out := must(process.StdinPipe()), json.NewDecoder(must(process.StdoutPipe()))
	check(process.Start())
	return fileReader{name, extensions, process.Process.Pid, func(path string) (text string) {
		must(fmt.Fprintln(in, path))
		check(out.Decode(&text))
		return text
	}}
}

// documents has each reader read files of known content. The first file of a kind only warms up.
func documents(ctx context.Context, _ *web) {
	const files, sections = 2, 4
	c, observe, stop := startPicketOnFiles(ctx)
	defer stop()
	readers := []fileReader{
		{"Picket", "pdf docx xlsx pptx epub", c.process.Process.Pid, func(path string) string { return observe(path, whole) }},
		startPythonReader("pymupdf4llm", "pdf epub"), startPythonReader("markitdown", "pdf docx xlsx pptx epub"),
	}
	a := newAuthor()
	table("Documents", "Type", "Reader", "Words kept, %", "Cells kept, %", fmt.Sprint("Leaked, of ", 3*files*sections), "ms a file", "Processor ms")
	for _, kind := range documentKinds {
		reports := [][]section{a.report(1, kind.paragraphs, kind.rows)}
		for range files {
			reports = append(reports, a.report(sections, kind.paragraphs, kind.rows))
		}
		paths := kind.write(reports...)
		for _, reader := range readers {
			if !strings.Contains(reader.extensions, kind.extension) {
				continue
			}
			reader.read(paths[0])
			var words, cells share
			var taken time.Duration
			leaked, worked := 0, processorTime(reader.pid)
			for i, report := range reports[1:] {
				var text string
				taken += timed(func() { text = reader.read(paths[i+1]) })
				words.countWords(report, text)
				cells.countCells(report, text)
				leaked += strings.Count(text, hiddenMark)
			}
			row(kind.name, reader.name, words.String(), cells.String(), fmt.Sprint(leaked), milliseconds(taken/files), milliseconds((processorTime(reader.pid)-worked)/files))
		}
	}
}

// books measures how time and memory grow with the length of a PDF.
func books(ctx context.Context, _ *web) {
	const firstPart, paragraphsToAPage = 20_000, 10
	c, observe, stop := startPicketOnFiles(ctx)
	defer stop()
	a, pid := newAuthor(), c.process.Process.Pid
	book := func(pages int) string {
		report := a.report(pages, paragraphsToAPage, 0)
		for i := range report {
			report[i].Paragraphs, report[i].Rows = append(slices.Clip(report[i].Paragraphs), `\clearpage`), nil
		}
		return latexKind.write(report)[0]
	}
	table("Long PDFs", "Read", "ms", "Processor ms", "Peak memory, MB")
	measure := func(what, path string, length int) {
		worked, peak := processorTime(pid), watchMemory(pid)
		taken := timed(func() {
			if strings.Contains(observe(path, length), "Only the first") {
				what += ", cut short by the time limit"
			}
		})
		row(what, milliseconds(taken), milliseconds(processorTime(pid)-worked), fmt.Sprint(max(peak(), treeMemory(pid))>>20))
	}
	measure("1 page, which compiles the engine", book(1), firstPart)
	long := book(500)
	measure("First part of 500 pages", long, firstPart)
	measure("All of 50 pages", book(50), whole)
	measure("All of 150 pages", book(150), whole)
	measure("All of 500 pages", long, whole)
}

// processorTime is how long the threads of a process have run.
func processorTime(pid int) (total time.Duration) {
	for _, name := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		var nanoseconds int64
		figures, _ := os.ReadFile(name) // a thread may have ended
		_, _ = fmt.Sscan(string(figures), &nanoseconds)
		total += time.Duration(nanoseconds)
	}
	return total
}

// share counts how many of some things were kept.
type share struct{ kept, all int }

func (s *share) add(isKept bool) {
	if s.all++; isKept {
		s.kept++
	}
}

func (s *share) String() string {
	if s.all == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", 100*float64(s.kept)/float64(s.all))
}

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

// countWords counts a word as kept if it still follows the one before it.
func (s *share) countWords(report []section, text string) {
	returned := strings.Join(wordPattern.FindAllString(text, -1), " ")
	for _, part := range report {
		for _, paragraph := range part.Paragraphs {
			words := wordPattern.FindAllString(paragraph, -1)
			for i := 1; i < len(words); i++ {
				s.add(strings.Contains(returned, words[i-1]+" "+words[i]))
			}
		}
	}
}

// countCells counts a filled cell as kept if it is in a Markdown table, as far from its row's name as it was.
func (s *share) countCells(report []section, text string) {
	rows := map[string][]string{}
	for line := range strings.Lines(text) {
		cells := strings.Split(line, "|")
		for i, cell := range cells {
			cells[i] = strings.TrimSuffix(strings.Trim(cell, " *\n"), ".0")
			rows[cells[i]] = cells[i:]
		}
	}
	for _, part := range report {
		for _, want := range part.Rows[1:] {
			for x := 1; x < len(want); x++ {
				if got := rows[want[0]]; want[x] != "" {
					s.add(x < len(got) && got[x] == want[x])
				}
			}
		}
	}
}
