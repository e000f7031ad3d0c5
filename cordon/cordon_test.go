package cordon_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"picket/cordon"
)

const allSets = cordon.DefaultSets | cordon.PHI

func Example() {
	var mapping cordon.Mapping
	result, _ := mapping.Redact("email jane.doe@acme.io, 415-555-0142, SSN 123-45-6789", cordon.DefaultSets)
	fmt.Println(result.Redacted)
	fmt.Println(mapping.Restore("I wrote to [EMAIL_1]."))
	// Output:
	// email [EMAIL_1], [PHONE_1], SSN [SSN_1]
	// I wrote to jane.doe@acme.io.
}

// markedCases returns the cases of testdata/cases.txt, with their marks.
func markedCases(t testing.TB) []string {
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			cases = append(cases, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return cases
}

var marks = regexp.MustCompile("«[A-Z_]+:|»")

func unmarked(text string) string { return marks.ReplaceAllString(text, "") }

func TestExactlyTheMarkedValuesAreFound(t *testing.T) {
	for _, want := range markedCases(t) {
		got := unmarked(want)
		spans, err := cordon.Find(got, allSets)
		for _, span := range slices.Backward(spans) {
			got = fmt.Sprintf("%s«%s:%s»%s", got[:span.Start], span.Kind, got[span.Start:span.End], got[span.End:])
		}
		if got != want || err != nil {
			t.Errorf("error: %v\n got %q\nwant %q", err, got, want)
		}
	}
}

func TestSetsChooseTheKinds(t *testing.T) {
	text := "ada@acme.io 4111 1111 1111 1111 password=hunter2 2024-03-09T12:30:45Z"
	for names, want := range map[string]string{
		"":        "[EMAIL_1] [CARD_1] password=[SECRET_1] 2024-03-09T12:30:45Z",
		"pii":     "[EMAIL_1] 4111 1111 1111 1111 password=hunter2 2024-03-09T12:30:45Z",
		"pci phi": "ada@acme.io [CARD_1] password=hunter2 [DATE_1]T12:30:45Z",
		"secrets": "ada@acme.io 4111 1111 1111 1111 password=[SECRET_1] 2024-03-09T12:30:45Z",
	} {
		sets, err := cordon.ParseSets(strings.Fields(names))
		if err != nil {
			t.Fatal(err)
		}
		if result, _ := cordon.Redact(text, sets); result.Redacted != want {
			t.Errorf("%q: got %q, want %q", names, result.Redacted, want)
		}
	}
}

func TestEqualValuesShareAPlaceholder(t *testing.T) {
	result, err := cordon.Redact("ada@acme.io bob@acme.io ada@acme.io; hunter2 hunter22 password=hunter2", 0)
	want := "[EMAIL_1] [EMAIL_2] [EMAIL_1]; [SECRET_1] hunter22 password=[SECRET_1]"
	if err != nil || result.Redacted != want || result.Count != 5 || !maps.Equal(result.Tally, map[string]int{"EMAIL": 3, "SECRET": 2}) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestColourCodesHideNothing(t *testing.T) {
	text := "\x1b[1;32mada@acme.io\x1b[0m \x1b[1mMaria Okafor\x1b[0m password=\x1b[31mhunter2\x1b[0m"
	want := "\x1b[1;32m[EMAIL_1]\x1b[0m \x1b[1m[PERSON_1]\x1b[0m password=\x1b[31m[SECRET_1]\x1b[0m"
	if result, _ := cordon.Redact(text, 0); result.Redacted != want {
		t.Errorf("got %q, want %q", result.Redacted, want)
	}
}

func TestALongSecretIsRemovedWhereItRecurs(t *testing.T) {
	secret := strings.Repeat("q7Zt2mXc9Lw4", 30)
	result, _ := cordon.Redact("token="+secret+" again "+secret+".", 0)
	if want := "token=[SECRET_1] again [SECRET_1]."; result.Redacted != want {
		t.Errorf("got %q, want %q", result.Redacted, want)
	}
}

func TestTextThatReadsAsAPlaceholderKeepsItsMeaning(t *testing.T) {
	var mapping cordon.Mapping
	for _, step := range []struct{ text, want string }{
		{"ada@acme.io is not [EMAIL_1]", "[EMAIL_2] is not [EMAIL_1]"},
		{"nor [EMAIL_2], nor [EMAIL_1]", "nor [EMAIL_3], nor [EMAIL_1]"},
	} {
		result, _ := mapping.Redact(step.text, 0)
		if result.Redacted != step.want || mapping.Restore(result.Redacted) != step.text {
			t.Errorf("%q became %q and then %q", step.text, result.Redacted, mapping.Restore(result.Redacted))
		}
	}
}

func TestAFieldsNameMarksItsWholeValue(t *testing.T) {
	for _, field := range []cordon.Field{
		{Name: "password", Text: `a"bc d7`},
		{Name: "password", Text: `a"b'cd7`},
		{Name: "password", Text: `abcd7\`},
		{Name: "access_token", Text: strings.Repeat("q7Zt2mXc9Lw4", 100)},
	} {
		results, err := new(cordon.Mapping).RedactFields([]cordon.Field{field}, 0)
		if err != nil || results[0].Redacted != "[SECRET_1]" {
			t.Errorf("%q: got %v, %v", field.Text, results, err)
		}
	}
}

func TestAPrintedMappingShowsNoValue(t *testing.T) {
	var mapping cordon.Mapping
	result, _ := mapping.Redact("ada@acme.io", 0)
	if printed := fmt.Sprintf("%v %+v", &mapping, mapping); result.Count != 1 || strings.Contains(printed, "ada") {
		t.Errorf("printed %s", printed)
	}
}

func TestUnreadableTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{"Jos\xe9": "not UTF-8", strings.Repeat("a", cordon.MaxBytes+1): "over the limit"} {
		if result, err := cordon.Redact(text, 0); err == nil || !strings.Contains(err.Error(), want) || result.Redacted != "" {
			t.Errorf("got %v, want %v and no text", err, want)
		}
	}
}

func TestStoredMappingsOpenAndBrokenOnesDoNot(t *testing.T) {
	mapping, err := cordon.ParseMapping([]byte(`{"cordon_mapping": 1, "values": {"[SECRET_1]": "hunter2"}}`))
	if err != nil {
		t.Fatal(err)
	}
	if result, _ := mapping.Redact("hunter2, password=other1", 0); result.Redacted != "[SECRET_1], password=[SECRET_2]" {
		t.Errorf("got %q", result.Redacted)
	}
	for stored, cause := range map[string]string{
		`{"cordon_mapping": 2, "values": []}`:                     "upgrade",
		`{"cordon_mapping": 1, "values": {"[SECRET_1]": "hunter2`: "damaged",
		`{"cordon_mapping": 1, "values": {"hunter2": "a"}}`:       "not a placeholder",
		`{"cordon_mapping": 1, "values": {"[EMAIL_1]": null}}`:    "no value for [EMAIL_1]",
		`{"values": {}}`: "not a mapping",
	} {
		if _, err := cordon.ParseMapping([]byte(stored)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", stored, err, cause)
		}
	}
}

func TestOrdinarySourceCodeStays(t *testing.T) {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"bufio", "crypto/ecdh", "database/sql", "fmt", "go/scanner", "net/http/cookiejar", "os/user", "strings"} {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", folder, "*.go"))
		if files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }); len(files) == 0 {
			t.Errorf("no source in %s", folder)
		}
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			spans, _ := cordon.Find(string(source), 0)
			for _, span := range spans {
				t.Errorf("%s: %s %q", file, span.Kind, source[span.Start:span.End])
			}
		}
	}
}
