package layout_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"picket/extract"
	"picket/internal/formats/pdf/layout"
	"picket/internal/page"
	"picket/quarantine"
)

const size, advance, pitch = 10, 5, 12

// drawn sets a page as it is typed, row by row. "=" and "|" are rules, and Chinese letters are twice as wide as others.
func drawn(typed string) (d layout.Drawn) {
	d.Size = page.Point{600, 800}
	for y, line := range strings.Split(typed, "\n") {
		at, afterSpace := page.Point{20, float64(20 + y*pitch)}, false
		for _, r := range line {
			width := float64(advance)
			if r >= 0x2E80 && r < 0xFB00 {
				width *= 2
			}
			switch r {
			case ' ':
			case '=':
				d.Rules = append(d.Rules, page.RectAt(at[page.X], at[page.Y]-3, advance, 0.5))
			case '|':
				d.Rules = append(d.Rules, page.RectAt(at[page.X]+2, at[page.Y]-3-pitch, 0.5, 2*pitch))
			default:
				d.Letters = append(d.Letters, layout.Letter{Text: string(r), Origin: at, Width: width, Size: size, Tag: -1, AfterSpace: afterSpace})
			}
			at[page.X], afterSpace = at[page.X]+width, r == ' '
		}
	}
	return d
}

func compose(t testing.TB, sheets ...layout.Drawn) *page.Node {
	t.Helper()
	var prepared []*layout.Page
	for _, sheet := range sheets {
		prepared = append(prepared, new(layout.Prepare(sheet)))
	}
	root, _, err := layout.Compose(t.Context(), prepared)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func expect(t *testing.T, want string, sheets ...layout.Drawn) {
	t.Helper()
	safe := quarantine.NewScreener(nil).Screen(t.Context(), page.Seal(&page.Document{Root: compose(t, sheets...)}), quarantine.Options{})
	content, err := extract.Render(t.Context(), safe, extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.TrimSpace(content.Part(0, 1<<20).Text); got != want {
		t.Errorf("got:\n%s\n\nwant:\n%s", got, want)
	}
}

const (
	feesTable = "| Item | In | Out |\n|---|---|---|\n| Hall hire | | 45 |\n| Raffle | 80 | |\n| Tea | 12 | 3 |"
	unruled   = `
Item          In     Out
Hall hire             45
Raffle        80
Tea           12       3`
	ruled = `
=======================
| Item     | In | Out |
=======================
| Hall     |    | 45  |
| hire     |    |     |
=======================
| Raffle   | 80 |     |
=======================
| Tea      | 12 | 3   |
=======================`
	marginNote = `
the tide runs in and the tide runs out
the tide runs in and the tide runs out   Mind
the tide runs in and the tide runs out   lines
the tide runs in and the tide runs out
and boats that lie at the quay go with
it as far as their lines will let them.`
	twoColumns = `
The ferry leaves the quay at       island by noon, where it waits
nine and calls at the light        for an hour or so while the
before it turns to the west        post is sorted, and then comes
and, in fair weather, is at the    home again by the same route.`
)

func TestPlacesGiveStructure(t *testing.T) {
	for name, test := range map[string]struct{ typed, want string }{
		"unruled table": {unruled, feesTable},
		"ruled table":   {ruled, feesTable},
		"columns": {twoColumns, "The ferry leaves the quay at nine and calls at the light before it turns to the west and, in fair weather, is at the " +
			"island by noon, where it waits for an hour or so while the post is sorted, and then comes home again by the same route."},
		"hyphens": {"Boats in the har-\nbour pay a long-\nterm fee of 40-\n65 pounds a year.", "Boats in the harbour pay a long-term fee of 40-65 pounds a year."},
		"address": {"The fees are at https://www.\nexample.org/fees this year.", "The fees are at https://www.example.org/fees this year."},
		"no words broken": {
			strings.Repeat("the tide runs in and the tide runs out\n", 45) + "over the flats and the weed and pretty-\nprinted sand",
			strings.Repeat("the tide runs in and the tide runs out ", 45) + "over the flats and the weed and pretty-printed sand",
		},
		"lists":              {"1. Call the watch\n   • by radio\n   • by telephone\n2. Pay", "1. Call the watch\n   - by radio\n   - by telephone\n2. Pay"},
		"date":               {"11. 11. 2011", "11\\. 11. 2011"},
		"margin note":        {marginNote, strings.Repeat("the tide runs in and the tide runs out ", 4) + "and boats that lie at the quay go with it as far as their lines will let them.\n\nMind lines"},
		"Chinese":            {"北码头从三月起因路面施\n工暂停使用。", "北码头从三月起因路面施工暂停使用。"},
		"Hebrew":             {"ץרמב 14 רוגס למנה", "הנמל סגור 14 במרץ"},
		"brackets":           {"רוגס (ISO 9 ןקת( למנה", "הנמל (תקן ISO 9) סגור"},
		"lists side by side": {"• Deep water       • Shallow\n• No shelter       • Calm", "- Deep water\n- No shelter\n- Shallow\n- Calm"},
		"heading over two columns": {
			"Quay     Boats\nName    In   Out\nNorth   1\nSouth        2\nWest    3",
			"| Quay | Boats | Boats |\n|---|---|---|\n| Name | In | Out |\n| North | 1 | |\n| South | | 2 |\n| West | 3 | |",
		},
		"Arabic": {"م\uFEFCس", "سلام"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, test.want, drawn(test.typed)) })
	}
}

func TestTableKeepsItsColumnsOnTheNextPage(t *testing.T) {
	below := strings.Repeat("\n", 20)
	expect(t, "— Page 1 —\n\n"+feesTable+"\n\n— Page 2 —\n\n| | | |\n|---|---|---|\n| Rope | | 7 |\n| Paint | | 18 |",
		drawn(below+unruled), drawn(below+"Rope                   7\nPaint                 18"))
}

func TestOrderOfDrawingDoesNotMatter(t *testing.T) {
	d := drawn(unruled)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(d.Letters), func(i, j int) { d.Letters[i], d.Letters[j] = d.Letters[j], d.Letters[i] })
	expect(t, feesTable, d)
}

func TestSizeAndHeightMarkLetters(t *testing.T) {
	d := drawn("\nT he basin holds 104 litres of H2O at\n  low water, and more at high water.")
	for i := range d.Letters {
		switch l := &d.Letters[i]; l.Text {
		case "T":
			l.Size, l.Width, l.Origin[page.Y] = 26, 9, l.Origin[page.Y]+pitch
		case "4":
			l.Size, l.Origin[page.Y] = 7, l.Origin[page.Y]-4
		case "2":
			l.Size, l.Origin[page.Y] = 7, l.Origin[page.Y]+2
		}
	}
	expect(t, "The basin holds 10^4 litres of H₂O at low water, and more at high water.", d)
}

func TestLargeHeadingDoesNotReachAcrossColumns(t *testing.T) {
	const line = "the tide runs in and the tide runs out"
	d := drawn(strings.Repeat(line+"  "+line+"\n", 2) + line + "\n" + line + "  QUAY\n" + line + "\n" + strings.Repeat(line+"  "+line+"\n", 2))
	for i := range d.Letters {
		if unicode.IsUpper(rune(d.Letters[i].Text[0])) {
			d.Letters[i].Size = 15
		}
	}
	expect(t, strings.Repeat(line+" ", 8)+line+"\n\n# QUAY\n\n"+line+" "+line, d)
}

func TestTagsGiveOrderAndHeadings(t *testing.T) {
	d := drawn("Read second.\n\n\nRead first")
	for i := range d.Letters {
		d.Letters[i].Tag = int(d.Letters[i].Origin[page.Y]) / 40
	}
	holding := func(role string, id int) *layout.Tag {
		return &layout.Tag{Role: role, Children: []*layout.Tag{{IsContent: true, ID: id}}}
	}
	d.Tags = &layout.Tag{Children: []*layout.Tag{holding("H2", 1), holding("P", 0)}}
	expect(t, "## Read first\n\nRead second.", d)
}

func TestRunningHeadsGoAndPagesAreNamed(t *testing.T) {
	sheet := func(body, number string) layout.Drawn {
		return drawn("Harbour byelaws" + strings.Repeat("\n", 20) + body + strings.Repeat("\n", 42) + number)
	}
	expect(t, "— Page 1 —\n\nNo wash.\n\n— Page 2 —\n\nNo fires.\n\n— Page 3 —\n\nNo nets.", sheet("No wash.", "1"), sheet("No fires.", "2"), sheet("No nets.", "3"))
}

func randomTag(random *rand.Rand, depth int) *layout.Tag {
	tag := &layout.Tag{Role: strings.Fields("Table TR TD L LI Lbl P H1")[random.IntN(8)], IsContent: depth == 0, ID: random.IntN(4) - 1}
	for range depth * random.IntN(2) {
		tag.Children = append(tag.Children, randomTag(random, depth-1))
	}
	return tag
}

// FuzzCompose checks that no digit is lost or doubled, wherever letters lie and whatever their size and tag.
func FuzzCompose(f *testing.F) {
	for seed, typed := range []string{unruled, ruled, twoColumns, "• 7 רוגס\n  a) 北码8"} {
		f.Add(typed, uint64(seed))
	}
	f.Add("=|m  | In | Out |"+ruled[strings.Index(ruled, "|\n")+1:strings.Index(ruled, "ffle")]+"e   | 80 |     |\n=======================\n| Tea      |", uint64(29))
	digits := func(text string) int {
		return len(strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[r <= '9' && unicode.IsDigit(r)] }, text))
	}
	f.Fuzz(func(t *testing.T, typed string, seed uint64) {
		typed = strings.ReplaceAll(typed, ".", "") // a list's numbers become attributes
		d, random := drawn(typed), rand.New(rand.NewPCG(seed, 0))
		for i := 0; i < len(d.Letters) && seed%2 == 1; i += 1 + random.IntN(9) {
			l := &d.Letters[i]
			l.Size, l.Origin[page.Y], l.Tag, l.Style = 1+30*random.Float64(), l.Origin[page.Y]+5*random.NormFloat64(), random.IntN(3), layout.Style(random.IntN(16))
		}
		if seed%4 == 3 {
			d.Tags = randomTag(random, 4)
		}
		if got := compose(t, d).SeenText(); digits(got) != digits(typed) {
			t.Errorf("%q became %q", typed, got)
		}
	})
}
