package formats

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"picket/internal/page"
)

// readCSV returns a table. A file with one column, or with too many cells for a table, is shown as the text that it is.
func readCSV(text string) (*page.Document, error) {
	text = plainLineEnds(text)
	body, separator := separatorOf(text)
	records := recordsOf(body, separator)
	var titles []*page.Node
	table, width, nodes := page.NewBlock("table"), 0, 0
	for tag := "th"; ; {
		record, err := records.Read()
		switch nodes += 1 + 2*max(width, len(record)); {
		case errors.Is(err, io.EOF) && width > 1:
			return &page.Document{Root: page.NewBlock("article", append(titles, table)...)}, nil
		case errors.Is(err, io.EOF) || nodes > page.MaxNodes:
			return readText(text)
		case err != nil:
			return readMalformed(text, "CSV")
		case width == 0 && len(record) == 1:
			titles = append(titles, page.NewBlock("p", page.NewText(record[0])))
			continue
		}
		row := page.NewBlock("tr")
		for _, field := range record {
			cell := page.NewBlock(tag, page.NewText(field))
			cell.Style.KeepsLines, row.Children = true, append(row.Children, cell)
		}
		table.Children, width, tag = append(table.Children, row), max(width, len(record)), "td"
	}
}

func recordsOf(text string, separator rune) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.LazyQuotes, records.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return records
}

// separatorOf returns the separator that Excel's "sep=" line names, or else the one that gives most rows the same width.
func separatorOf(text string) (body string, separator rune) {
	const separators, sampleRows, sampleBytes = ",;\t|", 30, 1 << 16
	if rest, named := strings.CutPrefix(text, "sep="); named && len(rest) > 1 && rest[1] == '\n' && strings.Contains(separators, rest[:1]) {
		return rest[2:], rune(rest[0])
	}
	separator = ','
	bestRows, bestWidth := 0, 1
	for _, candidate := range separators {
		records, widths := recordsOf(text[:min(len(text), sampleBytes)], candidate), map[int]int{}
		for range sampleRows {
			if record, err := records.Read(); err == nil && len(record) > 1 {
				widths[len(record)]++
			}
		}
		for width, rows := range widths {
			if rows > bestRows || rows == bestRows && width > bestWidth {
				separator, bestRows, bestWidth = candidate, rows, width
			}
		}
	}
	return text, separator
}
