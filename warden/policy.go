package warden

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Policy is a person's changes to the default judgement.
type Policy struct {
	// Allow rules lift red to allowed, never black. Deny rules block. Both look
	// like "shell(git status*)", "fetch(https://example.com/*)" or "send_email".
	Allow []string `json:"allow"`
	Deny  []string `json:"deny"`
	// EgressAllow, if not empty, lists the only hosts, with subdomains, that are reached without asking.
	EgressAllow []string `json:"egressAllow"`
	// WriteRoots, if not empty, lists the only folders that are written without asking.
	WriteRoots []string `json:"writeRoots"`
	// Strict makes unknown programs and tools ask.
	Strict bool `json:"strict"`
}

// ParsePolicy reads a policy from JSON. Empty text is the default policy. An
// unknown or repeated key is an error, since it would silently weaken the policy.
func ParsePolicy(text []byte) (Policy, error) {
	var policy Policy
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if len(text) == 0 {
		return policy, nil
	}
	err := json.Unmarshal(text, &policy, json.RejectUnknownMembers(true))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok || text[0] == 'n' {
		place := ""
		if ok && semantic.JSONPointer != "" {
			place = fmt.Sprintf(" at %q", semantic.JSONPointer[1:])
		}
		return Policy{}, fmt.Errorf("invalid policy%s: it takes the lists allow, deny, egressAllow and writeRoots, and strict: true or false", place)
	}
	if err != nil {
		return Policy{}, fmt.Errorf("the policy is not valid JSON: %w", err)
	}
	return policy, nil
}

type compiledPolicy struct {
	allow, deny patterns
	egress      []string
	writeRoots  []string
	strict      bool
}

func (p Policy) compile(f folders) (compiledPolicy, error) {
	compiled := compiledPolicy{strict: p.Strict}
	var allowErr, denyErr error
	compiled.allow, allowErr = parsePatterns("allow", p.Allow)
	compiled.deny, denyErr = parsePatterns("deny", p.Deny)
	errs := []error{allowErr, denyErr}
	for _, entry := range p.EgressAllow {
		host, ok := parseHost(strings.TrimPrefix(entry, "*."))
		if !ok || strings.ContainsAny(entry, "/@ ") {
			errs = append(errs, fmt.Errorf("the policy's egressAllow entry %q is not a host name", entry))
		}
		compiled.egress = append(compiled.egress, host.name)
	}
	for _, root := range p.WriteRoots {
		if root == "" || strings.ContainsAny(root, "*?") {
			errs = append(errs, fmt.Errorf("the policy's writeRoots entry %q is not a folder", root))
		}
		compiled.writeRoots = append(compiled.writeRoots, followLinks(f.absolute(root, f.work)))
	}
	return compiled, errors.Join(errs...)
}

func (p compiledPolicy) hasRules() bool { return len(p.allow)+len(p.deny) > 0 }

func (p compiledPolicy) allowsEgress(host string) bool {
	return slices.ContainsFunc(p.egress, func(domain string) bool { return inDomain(host, domain) })
}

// pattern is one allow or deny rule. In both parts, * stands for any text.
type pattern struct {
	// tool is a kind of action, or a tool's name, in lower case.
	tool string
	// subject is a command, URL or path.
	subject string
}

type patterns []pattern

func parsePatterns(key string, texts []string) (patterns, error) {
	var all patterns
	for _, text := range texts {
		p, err := parsePattern(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("the policy's %s rule %q %w", key, text, err)
		}
		all = append(all, p)
	}
	return all, nil
}

// find returns the first pattern that matches one of a subject's spellings.
func (all patterns) find(tool string, spellings ...string) (pattern, bool) {
	for _, p := range all {
		matches := func(subject string) bool { return wildcard(p.subject, subject) }
		if wildcard(p.tool, tool) && slices.ContainsFunc(spellings, matches) {
			return p, true
		}
	}
	return pattern{}, false
}

// applyPolicy blocks a subject that a deny rule matches, and admits one that an
// allow rule matches until restore is called.
func (in *inspection) applyPolicy(kind string, spellings ...string) (restore func()) {
	if _, denied := in.policy.deny.find(kind, spellings...); denied {
		in.note(deniedByPolicy)
	}
	_, allowed := in.policy.allow.find(kind, spellings...)
	return in.admitting(in.admitted || allowed)
}
