package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

func (in *inspection) uses(s *snippet, list string) bool {
	for name := range s.names {
		if in.tables.listed(list, name) {
			return true
		}
	}
	return false
}

// runCode judges inline code, given what it reads, and returns what it may print.
func (in *inspection) runCode(language string, code, input shell.Value) shell.Value {
	in.mustBeLocal(code)
	if language != "awk" {
		in.noteUnknown()
	}
	if strings.TrimSpace(code.Text) == shell.Unknown {
		in.note(unknowable)
	}
	return in.shell.Nested(len(code.Text), func() shell.Value {
		s := readSnippet(language, code.Text)
		data := shell.Opaque(input, in.codeData(s))
		data.Absorb(in.codeNetwork(s, data))
		if in.uses(s, "code-decodes") {
			data.Origin |= shell.Decoded
		}
		data.Absorb(in.codeCalls(s, data))
		return data
	})
}

// codeData judges the files and databases that code names, and returns what it may have read.
func (in *inspection) codeData(s *snippet) shell.Value {
	data := shell.Opaque()
	if in.uses(s, "code-environment") && !s.mentions("environ[|environ.get|env.|env[") {
		data.Origin |= shell.Secret
	}
	if in.uses(s, "code-queries") {
		for _, literal := range s.literals {
			in.query(shell.Literal(literal))
		}
	}
	removes, writes := in.uses(s, "code-deletes"), in.uses(s, "code-writes")
	if !removes && !writes && !in.uses(s, "code-reads") {
		return data
	}
	paths := slices.DeleteFunc(slices.Clone(s.literals), func(literal string) bool {
		return oneOf("|fs|os|path|node:*", literal) || strings.ContainsAny(literal, " \n") || isURL(literal)
	})
	// A string such as "/" or "~" may be only a piece of the path.
	pieced := s.mentions("join|split|+| / ")
	if removes {
		in.note(deletes)
	}
	if removes && !pieced && len(paths) == 0 && in.uses(s, "code-home") {
		in.note(wipes)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		switch {
		case removes && !pieced:
			in.remove(shell.Literal(path), true)
		case (writes || removes) && len(path) > 1 && strings.ContainsAny(path, "/."):
			in.write(shell.Literal(path), shell.Opaque(), true)
		}
		data.Absorb(in.Read(shell.Literal(path)))
	}
	return data
}

// codeNetwork judges what code sends, and returns the origin of what it may receive.
func (in *inspection) codeNetwork(s *snippet, data shell.Value) shell.Value {
	if !in.uses(s, "code-connects") && (!oneOf("php|ruby", s.language) || !slices.ContainsFunc(s.literals, isURL)) {
		return shell.Value{}
	}
	sends := in.uses(s, "code-sends") || s.mentions("data=")
	r := request{fromShell: true, extras: []shell.Value{data}}
	for _, literal := range s.literals {
		h, isHost := parseHost(literal)
		switch {
		case isURL(literal) || isHost && strings.Count(literal, ".") > 1 && h.name == literal:
			r.urls = append(r.urls, shell.Literal(literal))
		case oneOf("POST|PUT|PATCH|DELETE", literal):
			sends = true
		}
	}
	if sends {
		r.method = "POST"
	}
	startsShell := s.mentions("/bin/sh|/bin/bash|dup2|pty.spawn")
	if in.uses(s, "code-sockets") && startsShell {
		in.note(remoteShell)
	}
	return in.request(r)
}

// codeCalls judges the commands and the further code that code runs.
func (in *inspection) codeCalls(s *snippet, data shell.Value) shell.Value {
	output := shell.Opaque()
	startsProcesses := in.uses(s, "code-process-modules")
	computed := s.mentions("(eval)|new Function(|getattr(os,|getattr(__")
	for _, site := range s.calls {
		is := func(list string) bool {
			return in.tables.listed(list, site.name) || in.tables.listed(list, site.qualified)
		}
		runs := is("code-runs") || startsProcesses && is("code-runs-with-module") || site.qualified == ".exec(" && !isPython(s.language)
		if !runs && !is("code-evaluates") {
			continue
		}
		literals, complete := s.literalArguments(site)
		switch {
		case runs && len(literals) > 1:
			output.Absorb(in.runListed(literals, complete))
			continue
		case runs && len(literals) == 1:
			output.Absorb(in.runScript(shell.Literal(literals[0]), shell.Value{}))
		case complete:
			in.runCode(s.language, shell.Literal(literals[0]), data)
		}
		computed = computed || !complete
	}
	if computed {
		in.note(unknowable)
		in.mustBeLocal(data)
	}
	return shell.Opaque(output, in.codeBackticks(s))
}

func (in *inspection) codeBackticks(s *snippet) shell.Value {
	var output shell.Value
	for i, piece := range strings.Split(s.text, "`") {
		if i%2 == 1 && oneOf("perl|ruby|php", s.language) {
			output.Absorb(in.runScript(shell.Literal(piece), shell.Value{}))
		}
	}
	return output
}

func (in *inspection) runListed(literals []string, complete bool) shell.Value {
	args := make([]shell.Value, len(literals), len(literals)+1)
	for i, literal := range literals {
		args[i] = shell.Literal(literal)
	}
	if !complete {
		args = append(args, shell.Opaque())
	}
	return in.run(call{}, args, shell.Value{})
}
