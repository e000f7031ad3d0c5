// Package overrule keeps what a person has decided against the detector: the
// passages that they released, and the sites and folders that they trust. It also
// keeps the passages withheld lately, for them to choose from. Nothing that it
// returns may be shown to an agent.
package overrule

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"picket/internal/address"
	"picket/internal/audit"
	"picket/internal/terminal"
)

// Kind says what a Rule lets through.
type Kind string

// The kinds of Rule.
const (
	Passage Kind = "passage"
	Site    Kind = "site"
	Folder  Kind = "folder"
)

// A Rule is one decision of a person's.
type Rule struct {
	Kind Kind `json:"kind"`
	// Subject is a passage's digest, a site's origin or a folder's absolute path.
	Subject string `json:"subject"`
	// Server is the gateway's name for the server that reads a folder.
	Server string `json:"server,omitempty"`
	// Source is where a passage was withheld. It is released wherever it stands.
	Source string    `json:"source,omitempty"`
	Added  time.Time `json:"added"`
}

const idLength = 16

// String describes the rule to a person.
func (r Rule) String() string {
	return terminal.Plain(map[Kind]string{
		Passage: "a passage from " + r.Source,
		Site:    "the site " + r.Subject,
		Folder:  "the folder " + r.Subject + ", as read by " + r.Server,
	}[r.Kind])
}

// ID names the rule for Remove. A released passage keeps the ID that it was withheld under.
func (r Rule) ID() string {
	if r.Kind == Passage {
		return fmt.Sprintf("%.*s", idLength, r.Subject)
	}
	return digest(fmt.Sprintf("%q", []string{string(r.Kind), r.Server, r.Subject}))[:idLength]
}

// digest leaves out how the text is wrapped, which differs from engine to engine.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " ")))
	return hex.EncodeToString(sum[:])
}

// Store is the overrules of one home folder. It reads its files at each use, so a
// change holds at once in every process. It is safe for concurrent use.
type Store struct {
	rules  file[Rule]
	recent file[Withheld]
	trail  *audit.Trail
}

// Open returns the Store of a home folder. A change that cannot be recorded in trail is not made.
func Open(home string, trail *audit.Trail) *Store {
	return &Store{
		rules:  file[Rule](filepath.Join(home, "overrules.json")),
		recent: file[Withheld](filepath.Join(home, "withheld.json")),
		trail:  trail,
	}
}

// ErrUnknown is the error for an ID that names nothing.
var ErrUnknown = errors.New("nothing has that id; `picket trust withheld` and `picket trust list` show the ids")

// Rules returns the decisions that stand, oldest first.
func (s *Store) Rules() ([]Rule, error) { return s.rules.read() }

// Release lets a recent passage through for as long as its text stays the same.
func (s *Store) Release(ctx context.Context, id string) (Rule, error) {
	withheld, err := s.Find(id)
	if err != nil {
		return Rule{}, err
	}
	rule, err := s.add(ctx, Rule{Kind: Passage, Subject: digest(withheld.Text), Source: withheld.Source})
	if err != nil {
		return Rule{}, err
	}
	return rule, s.recent.update(func(recent []Withheld) ([]Withheld, error) {
		return slices.DeleteFunc(recent, func(w Withheld) bool { return w.ID() == id }), nil
	})
}

// TrustSite lets through the seen text of one origin, outside its frames. A bare host means HTTPS.
func (s *Store) TrustSite(ctx context.Context, site string) (Rule, error) {
	if !strings.Contains(site, "://") {
		site = "https://" + site
	}
	parsed, err := url.Parse(site)
	if err != nil || address.Origin(parsed) == "" || parsed.User != nil {
		return Rule{}, errors.New("that is not a site; give one such as https://docs.example.com")
	}
	if strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" {
		return Rule{}, fmt.Errorf("only a whole site can be trusted; give %s if that is what you mean", address.Origin(parsed))
	}
	return s.add(ctx, Rule{Kind: Site, Subject: address.Origin(parsed)})
}

// TrustFolder lets through what a server behind the gateway reads in a folder on this machine.
func (s *Store) TrustFolder(ctx context.Context, server, folder string) (Rule, error) {
	absolute, err := filepath.Abs(folder)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return Rule{}, fmt.Errorf("finding the folder: %w", err)
	}
	if server == "" {
		return Rule{}, errors.New("give the server's name, as it stands before __ in the names of its tools")
	}
	return s.add(ctx, Rule{Kind: Folder, Subject: absolute, Server: server})
}

func (s *Store) add(ctx context.Context, rule Rule) (Rule, error) {
	rule.Added = time.Now().UTC().Truncate(time.Second)
	return rule, s.rules.update(func(rules []Rule) ([]Rule, error) {
		others := slices.DeleteFunc(rules, func(r Rule) bool { return r.ID() == rule.ID() })
		return append(others, rule), s.record(ctx, "trusted", rule)
	})
}

// Remove takes a decision back.
func (s *Store) Remove(ctx context.Context, id string) error {
	return s.rules.update(func(rules []Rule) ([]Rule, error) {
		at := slices.IndexFunc(rules, func(r Rule) bool { return r.ID() == id })
		if at < 0 {
			return nil, ErrUnknown
		}
		removed := rules[at]
		return slices.Delete(rules, at, at+1), s.record(ctx, "removed", removed)
	})
}

func (s *Store) record(ctx context.Context, decision string, rule Rule) error {
	entry := audit.Entry{Tool: "trust", Decision: decision, Rule: rule.ID(), Reason: string(rule.Kind), Subject: rule.Server}
	if rule.Kind == Site {
		entry.Subject = rule.Subject
	}
	return s.trail.Record(ctx, entry)
}
