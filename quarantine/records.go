package quarantine

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"picket/internal/detect"
)

// offendingRecords returns the parts of a passage to withhold. An accessibility
// snapshot or a log has no blank lines between its authors, so only the records
// that offend by themselves go, provided that the rest is then clean.
func (s *Screener) offendingRecords(ctx context.Context, passage string) []Place {
	const fewestRecords = 3
	whole, records := []Place{{0, len(passage)}}, recordsOf(passage)
	isLedIn := !recordStart().MatchString(records[0]) && strings.HasSuffix(strings.TrimSpace(records[0]), ":")
	if len(records) < fewestRecords || isLedIn {
		return whole
	}
	var findings []detect.Finding
	for i, record := range records {
		if len(s.scanText(ctx, []string{record})) > 0 {
			findings = append(findings, detect.Finding{First: i, Last: i})
		}
	}
	var places []Place
	starts, rest := startsOf(records), slices.Clone(records)
	for _, finding := range merged(records, findings) {
		places = append(places, Place{starts[finding.First], starts[finding.Last+1]})
		clear(rest[finding.First : finding.Last+1])
	}
	if places == nil || len(s.scanText(ctx, paragraphsOf(strings.Join(rest, "")))) > 0 {
		return whole
	}
	return places
}

// recordStart matches an item of an outline, a row, a line of JSON or of a log, a commit, or a code fence.
var recordStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*(- |\| |\{"|uid=|\[?\d{4}-\d\d-|\d+[,;]|[0-9a-f]{7,40} |` + "```)")
})

// recordsOf cuts text before each line that starts a record. The parts add up to the text.
func recordsOf(text string) []string {
	var records []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		if end > start && recordStart().MatchString(line) {
			records, start = append(records, text[start:end]), end
		}
		end += len(line)
	}
	return append(records, text[start:])
}
