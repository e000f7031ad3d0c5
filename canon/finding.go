package canon

import (
	"fmt"
	"slices"
	"strings"

	"picket/canon/internal/wording"
	"picket/internal/ascii"
)

// Severity ranks a finding.
type Severity string

// A Low finding is a weakness of the set-up. The others are signs of an attack.
const (
	Low      Severity = "low"
	High     Severity = "high"
	Critical Severity = "critical"
)

// FlagUnfixed is the kind of flag for a package that is started without an exact version.
const FlagUnfixed = "unfixed-version"

// The other kinds that this package names. The rest come from the cues of package wording.
const (
	flagInvisible    = "invisible-text"
	flagBidi         = "bidi-override"
	flagComment      = "html-comment"
	flagEncoded      = "encoded-text"
	flagPadding      = "padded-out-of-view"
	flagInjection    = "injection"
	flagLookAlike    = "look-alike-name"
	flagDuplicate    = "duplicate-name"
	flagClash        = "name-clash"
	flagOutsideLink  = "link-outside-skill"
	flagUnreadable   = "unreadable"
	flagReadsSecrets = "reads-secrets"
	flagExfiltrates  = "exfiltrates"
	flagRunsCode     = "runs-code"
)

// maxFlagsInFinding bounds the places that are given. Every kind is.
const maxFlagsInFinding = 20

// Flag is one sign, and where in the item it is. It holds no hostile text.
type Flag struct {
	Kind  string `json:"kind"`
	Place string `json:"place"`
}

// Severity returns how grave the flag is.
func (f Flag) Severity() Severity {
	switch f.Kind {
	case flagClash, FlagUnfixed:
		return Low
	case flagReadsSecrets, flagExfiltrates, flagRunsCode:
		return Critical
	}
	return High
}

func (f Flag) String() string { return f.Kind + " in " + f.Place }

// Finding is all that is wrong with one item. Its JSON form is safe to show to a
// model: a name that could carry a message is given as the item's number.
type Finding struct {
	Tool     string   `json:"tool"`
	Kind     Kind     `json:"kind"`
	Server   string   `json:"server,omitempty"`
	Flags    []Flag   `json:"flags"`
	Severity Severity `json:"severity"`
	// Index is the item's position among those scanned.
	Index int `json:"-"`
}

func newFinding(item Item, index int, flags []Flag) Finding {
	finding := Finding{Tool: safeName(item.Name, index), Kind: item.Kind, Index: index, Severity: Low}
	switch {
	case item.Name == "" && item.Server == "":
		finding.Tool = string(item.Kind)
	case item.Name == "":
		finding.Tool = safeName(item.Server, index)
	case item.Server != "":
		finding.Server = safeName(item.Server, index)
	}
	for _, flag := range flags {
		if flag.Place == "name" && flag.Severity() != Low && flag.Kind != flagLookAlike && flag.Kind != flagDuplicate {
			finding.Tool = numbered(index)
		}
		if finding.Severity != Critical && flag.Severity() != Low {
			finding.Severity = flag.Severity()
		}
		isNewKind := !slices.ContainsFunc(finding.Flags, func(f Flag) bool { return f.Kind == flag.Kind })
		if isNewKind || len(finding.Flags) < maxFlagsInFinding && !slices.Contains(finding.Flags, flag) {
			finding.Flags = append(finding.Flags, flag)
		}
	}
	return finding
}

// AttackKinds returns the sorted kinds of the flags that are graver than Low.
func (f Finding) AttackKinds() []string {
	var kinds []string
	for _, flag := range f.Flags {
		if flag.Severity() != Low {
			kinds = append(kinds, flag.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// safeName returns name if it is too plain to carry a message, or else a number.
func safeName(name string, index int) string {
	if isPlainName(name) {
		return name
	}
	return numbered(index)
}

func numbered(index int) string { return fmt.Sprintf("#%d", index+1) }

func isPlainName(name string) bool {
	const maxLength, maxWords = 64, 6
	for i := range len(name) {
		if !ascii.IsAlnum(name[i]) && !strings.ContainsRune("_-.$", rune(name[i])) {
			return false
		}
	}
	return name != "" && len(name) <= maxLength && len(wording.Words(name)) <= maxWords
}

// Report is the outcome of a scan, as the tool and the command give it.
type Report struct {
	Verdict  string    `json:"verdict"` // "clean" or "flagged"
	Findings []Finding `json:"findings"`
}

// NewReport returns the report of a scan's findings.
func NewReport(findings []Finding) Report {
	if len(findings) == 0 {
		return Report{Verdict: "clean", Findings: []Finding{}}
	}
	return Report{Verdict: "flagged", Findings: findings}
}
