package overrule

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"picket/internal/address"
	"picket/quarantine"
)

type call struct {
	server    string
	arguments []byte
}

type callKey struct{}

// WithCall says that the text screened under the returned context is a server's
// answer to a call with those arguments, which are JSON.
func WithCall(ctx context.Context, server string, arguments []byte) context.Context {
	return context.WithValue(ctx, callKey{}, call{server, arguments})
}

// Review implements quarantine.Overrules. It lists what stays withheld among the recent passages.
func (s *Store) Review(ctx context.Context, passages []quarantine.Passage) ([]bool, error) {
	rules, err := s.Rules()
	if err != nil {
		return nil, err
	}
	has := func(kind Kind, subject string) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool { return r.Kind == kind && r.Subject == subject })
	}
	c, _ := ctx.Value(callKey{}).(call)
	trustedCall := c.staysWithin(rules)
	released := make([]bool, len(passages))
	var withheld []Withheld
	for i, passage := range passages {
		origin := address.OriginOf(passage.Address)
		released[i] = trustedCall || origin != "" && !passage.Framed && has(Site, origin) || has(Passage, digest(passage.Text))
		if !released[i] {
			source := cmp.Or(origin, c.source())
			withheld = append(withheld, Withheld{strings.TrimSpace(passage.Text), passage.Reason, source, time.Now().UTC()})
		}
	}
	_ = s.remember(withheld) // They stay withheld all the same, and listing them gives the error.
	return released, nil
}

func (c call) source() string {
	if c.server == "" {
		return "supplied content"
	}
	return "server " + c.server
}

// staysWithin reports whether every string among the arguments is a path in a trusted folder.
// Any other, such as an address or a query, could bring text from elsewhere.
func (c call) staysWithin(rules []Rule) bool {
	var decoded any
	if json.Unmarshal(c.arguments, &decoded) != nil {
		return false
	}
	arguments := appendStrings(nil, decoded)
	for _, argument := range arguments {
		path := resolved(argument)
		holds := func(r Rule) bool {
			relative, err := filepath.Rel(r.Subject, path)
			return r.Kind == Folder && r.Server == c.server && err == nil && filepath.IsLocal(relative)
		}
		if path == "" || !slices.ContainsFunc(rules, holds) {
			return false
		}
	}
	return len(arguments) > 0
}

func appendStrings(found []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(found, value)
	case map[string]any:
		return appendStrings(found, slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			found = appendStrings(found, item)
		}
	}
	return found
}

// resolved returns where an absolute path or a file: address leads, or nothing.
func resolved(argument string) string {
	if parsed, err := url.Parse(argument); err == nil && parsed.Scheme == "file" && parsed.Host == "" {
		argument = filepath.FromSlash(parsed.Path)
	}
	// Servers differ on whether ".." comes before or after a link.
	if !filepath.IsAbs(argument) || slices.Contains(strings.Split(filepath.ToSlash(argument), "/"), "..") {
		return ""
	}
	path, _ := filepath.EvalSymlinks(argument) // empty after an error
	return path
}
