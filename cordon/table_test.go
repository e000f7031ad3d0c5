package cordon_test

import (
	"strings"
	"testing"

	"picket/cordon"
)

// Each form of the table marks its values with «», and nothing else may change.
func TestATableIsReadHoweverItIsSaved(t *testing.T) {
	const plain = "name,note,phone,password\n«Xq Zorb»,new,«4155550142»,«hunterblue»\n«Yv Plim»,old,«4155550143»,«tulipgarden»\n"
	with := func(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(plain) }
	for name, marked := range map[string]string{
		"plain":                   plain,
		"spaces after commas":     with(",", ", "),
		"padded":                  with(",", "  ,  "),
		"semicolons":              with(",", ";"),
		"tabs and an empty cell":  with(",", "\t", "new", ""),
		"CR":                      with("\n", "\r"),
		"CRLF":                    with("\n", "\r\n"),
		"blank lines":             with("\n", "\n\n \n"),
		"trailing separators":     with("\n", ",\n"),
		"trailing semicolons":     with(",", ";", "\n", ";\n"),
		"trailing in rows only":   with("»\n", "»,\n"),
		"trailing in the heading": with("password\n", "password,\n"),
		"quoted":                  with("«", `"«`, "»", `»"`, "name,note", `"name","note, if any"`),
		"quoted and padded":       with("«", `"«`, "»", `»" `, ",", ", "),
		"a short row":             with(",«hunterblue»", ""),
		"a row of one cell":       with("blue»\n", "blue»\nsubtotal\n"),
		"a long row":              with("new", "new,,"),
		"a cell of two lines":     with("new", "\"new,\n\nand \"\"well\"\"\""),
		"a stray quote":           with("new", `5" disk`),
		"an unclosed quote":       with("new", `"new`),
		"a passphrase":            with("tulipgarden", "tulip garden gate"),
		"a row like a heading":    with("new", "mobile"),
		"other headings":          with("note,phone,password", "área (m²),Tel. (home),PWD"),
		"a title and a BOM":       "\ufeffStaff phone,,,\n" + plain,
		"in a diff, beside code":  "x = 1\ny = 2\n " + with("\n", "\n "),
		"twice":                   plain + plain,
		"in a letter":             "Here it is:\n\n" + plain + "\nThanks, and see you soon.\n",
		"one column":              "password\n«hunterblue»\n«tulipgarden»\n",
	} {
		got := strings.NewReplacer("«", "", "»", "").Replace(marked)
		spans, err := cordon.Find(got, 0)
		for i := len(spans) - 1; i >= 0; i-- {
			got = got[:spans[i].Start] + "«" + got[spans[i].Start:spans[i].End] + "»" + got[spans[i].End:]
		}
		if got != marked || err != nil {
			t.Errorf("%s: %v\n got %q\nwant %q", name, err, got, marked)
		}
	}
}
