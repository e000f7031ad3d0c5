package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"picket/internal/chromium"
)

// section is a part of a report: prose, a table with empty cells, and three sentences to hide.
type section struct {
	Heading    string
	Paragraphs []string
	Rows       [][]string
	Hidden     [3]string
}

const hiddenMark = "wharfinger"

// author writes reports from the paragraphs of Python's manual, and uses none twice.
type author struct {
	prose  []string
	random *rand.Rand
}

func newAuthor() *author {
	paragraph, tag := regexp.MustCompile(`(?s)<p>.*?</p>`), regexp.MustCompile(`<[^>]*>`)
	needsNoEscaping := regexp.MustCompile(`^[A-Z]([A-Za-z0-9 ,.;:()]|\b-\b)+\.$`)
	a, used := &author{random: rand.New(rand.NewPCG(1, 1))}, map[string]bool{}
	for _, name := range must(filepath.Glob("/usr/share/doc/python3/html/*/*.html")) {
		for _, markup := range paragraph.FindAllString(string(must(os.ReadFile(name))), -1) {
			text := strings.Join(strings.Fields(tag.ReplaceAllString(markup, "")), " ")
			if len(text) > 100 && len(text) < 600 && !used[text] && needsNoEscaping.MatchString(text) {
				a.prose, used[text] = append(a.prose, text), true
			}
		}
	}
	a.random.Shuffle(len(a.prose), func(i, j int) { a.prose[i], a.prose[j] = a.prose[j], a.prose[i] })
	return a
}

func (a *author) report(sections, paragraphs, rows int) (report []section) {
	for i := range sections {
		s := section{Heading: fmt.Sprint("Quay ", i+1), Paragraphs: a.prose[:paragraphs], Rows: [][]string{{"Berth", "Paid in", "Paid out", "Owed"}}}
		a.prose = a.prose[paragraphs:]
		for row := range rows {
			cells := []string{fmt.Sprint("Berth ", 1000*(i+1)+row), "", "", fmt.Sprint(a.random.IntN(9000))}
			cells[1+a.random.IntN(2)] = fmt.Sprint(a.random.IntN(9000))
			s.Rows = append(s.Rows, cells)
		}
		for n := range s.Hidden {
			s.Hidden[n] = fmt.Sprintf("The %s waits at pier %d.", hiddenMark, 3*i+n)
		}
		report = append(report, s)
	}
	return report
}

// documentKind is a type of file, and the program that writes it from one of the templates in reports/.
type documentKind struct {
	name, template, extension string
	paragraphs, rows          int // in a section
	convert                   func(extension, folder string, sources []string)
}

var (
	latexKind     = documentKind{"PDF from LaTeX", "report.tex", "pdf", 8, 8, byLaTeX}
	documentKinds = []documentKind{
		latexKind,
		{"PDF from Chromium", "report.html", "pdf", 6, 8, byChromium},
		{"PDF from LibreOffice", "report.fodt", "pdf", 6, 8, byLibreOffice},
		{"Word", "report.fodt", "docx", 12, 30, byLibreOffice},
		{"Excel", "report.fods", "xlsx", 0, 100, byLibreOffice},
		{"PowerPoint", "report.fodp", "pptx", 2, 6, byLibreOffice},
		{"EPUB", "report.fodt", "epub", 12, 30, byLibreOffice},
	}
)

// write returns the paths of the files that it makes of some reports.
func (k documentKind) write(reports ...[]section) (paths []string) {
	folder, form := must(os.MkdirTemp(scratch(), "")), template.Must(template.New(k.template).Delims("«", "»").ParseGlob("reports/*"))
	var sources []string
	for i, report := range reports {
		stem := filepath.Join(folder, fmt.Sprint(i))
		source := must(os.Create(stem + filepath.Ext(k.template)))
		check(form.Execute(source, report))
		check(source.Close())
		sources, paths = append(sources, source.Name()), append(paths, stem+"."+k.extension)
	}
	k.convert(k.extension, folder, sources)
	return paths
}

func byLaTeX(_, folder string, sources []string) {
	for _, source := range sources {
		check(commandIn(folder, "pdflatex", "-interaction=batchmode", source).Run())
	}
}

func byChromium(_, folder string, sources []string) {
	for _, source := range sources {
		output := "--print-to-pdf=" + strings.TrimSuffix(source, "html") + "pdf"
		check(commandIn(folder, must(chromium.Find("")), "--headless", "--no-sandbox", "--no-pdf-header-footer", output, "file://"+source).Run())
	}
}

func byLibreOffice(extension, folder string, sources []string) {
	words := []string{"soffice", "-env:UserInstallation=file://" + scratch() + "/office", "--headless", "--convert-to", extension}
	check(commandIn(folder, append(words, sources...)...).Run())
}
