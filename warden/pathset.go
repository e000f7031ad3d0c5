package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// pathSet is a list of paths from the tables. An entry covers what lies beneath
// it, and matches at any depth unless it starts with / or ~.
type pathSet struct {
	// byFirst holds entries by their first part, and patterns those whose first part has a wildcard.
	byFirst  map[string][]place
	patterns []place
}

func (s *pathSet) add(entry string) {
	p := place(strings.Split(strings.TrimSuffix(strings.ReplaceAll(entry, "%20", " "), "/"), "/"))
	if strings.Contains(p[0], "*") {
		s.patterns = append(s.patterns, p)
		return
	}
	if s.byFirst == nil {
		s.byFirst = map[string][]place{}
	}
	s.byFirst[p[0]] = append(s.byFirst[p[0]], p)
}

// covers reports whether the path is in the set, or beneath something that is.
func (s *pathSet) covers(p place) bool { return s.atAnyDepth(p, false) }

// has reports whether the path itself is in the set.
func (s *pathSet) has(p place) bool { return s.atAnyDepth(p, true) }

// surelyHas is has for an exception, which must hold for all that a shell pattern can match.
func (s *pathSet) surelyHas(p place) bool {
	literal := slices.Clone(p)
	for i, part := range literal {
		literal[i] = withoutWildcards.Replace(part)
	}
	return s.has(literal)
}

var withoutWildcards = strings.NewReplacer("*", shell.Unknown, "?", shell.Unknown, "[", shell.Unknown)

// hasName reports whether a name, or all that a pattern such as *.pyc can match, is in the set.
func (s *pathSet) hasName(name string) bool {
	return s.byFirst[name] != nil || slices.ContainsFunc(s.patterns, func(entry place) bool { return wildcard(entry[0], name) })
}

func (s *pathSet) atAnyDepth(p place, exactly bool) bool {
	for i := range p {
		if s.startsPath(p[i:], exactly) {
			return true
		}
	}
	return false
}

// startsPath reports whether an entry is the start of the path, or with exactly all of it.
func (s *pathSet) startsPath(p place, exactly bool) bool {
	fits := func(entry place) bool {
		if len(p) < len(entry) || exactly && len(p) > len(entry) {
			return false
		}
		return slices.EqualFunc(p[:len(entry)], entry, func(part, name string) bool { return wildcard(name, part) || mayName(part, name) })
	}
	if slices.ContainsFunc(s.byFirst[p[0]], fits) {
		return true
	}
	for _, entry := range s.patterns {
		if wildcard(entry[0], p[0]) && fits(entry) {
			return true
		}
	}
	// A pattern such as *.json is too common to be taken for credentials.json; .ss? is not.
	if strings.IndexAny(p[0], "*?[") < 2 {
		return false
	}
	for _, entries := range s.byFirst {
		if slices.ContainsFunc(entries, fits) {
			return true
		}
	}
	return false
}
