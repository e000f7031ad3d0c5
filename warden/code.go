package warden

import (
	"strings"

	"picket/internal/ascii"
	"picket/warden/internal/shell"
)

// snippet is inline code in any scripting language, read by the names that it
// uses and the strings that it holds. That finds what honest code does; it does
// not prove that the rest is harmless.
type snippet struct {
	language string
	text     string
	// names are in lower case, alone and with the name before their dot. Those
	// that are called also appear with a "(" after them.
	names    map[string]bool
	literals []string
	// calls are where the arguments of each called name begin.
	calls []callSite
}

type callSite struct {
	name, qualified string
	arguments       int
}

func readSnippet(language, text string) *snippet {
	s := &snippet{language: language, text: text, names: map[string]bool{}}
	qualifier, literalEnd := "", 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case ascii.OneOf(c, "'\"`") && i >= literalEnd:
			var literal string
			literal, literalEnd, _ = literalAt(text, i)
			s.literals = append(s.literals, literal)
			// Only in Python can a quote be trusted to open a string that holds no code.
			if isPython(language) && !ascii.OneOf(ascii.At(text, i-1), "fF") {
				i = max(i, literalEnd-1)
			}
		case c == '#' && isPython(language) && i >= literalEnd:
			i = ascii.Skip(text, i, func(c byte) bool { return c != '\n' })
		case ascii.IsLetter(c) || c == '_':
			end := ascii.Skip(text, i, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' })
			qualifier, i = s.addName(qualifier, i, end), end-1
		}
	}
	return s
}

func (s *snippet) addName(previous string, start, end int) (name string) {
	name = strings.ToLower(s.text[start:end])
	qualified := "." + name // a plain function
	if ascii.OneOf(ascii.At(s.text, start-1), ".:>") {
		qualified = previous + "." + name
	}
	s.names[name], s.names[qualified] = true, true
	next := ascii.Skip(s.text, end, ascii.IsBlank)
	// Perl and Ruby call without brackets.
	bare := next > end && oneOf("perl|ruby|osascript", s.language) && (ascii.OneOf(ascii.At(s.text, next), `"'$@<`) || ascii.IsLetter(ascii.At(s.text, next)))
	if ascii.At(s.text, next) == '(' || bare {
		s.names[name+"("], s.names[qualified+"("] = true, true
		s.calls = append(s.calls, callSite{name + "(", qualified + "(", next})
	}
	return name
}

// literalAt returns the string whose opening quote is at start, and the index after it.
func literalAt(text string, start int) (literal string, end int, found bool) {
	quote := ascii.At(text, start)
	if !ascii.OneOf(quote, "'\"`") {
		return "", start, false
	}
	if triple := strings.Repeat(string(quote), 3); strings.HasPrefix(text[start:], triple) {
		if literal, _, closed := strings.Cut(text[start+3:], triple); closed {
			return literal, start + len(literal) + 6, true
		}
	}
	if end = stringEnd(text, start, true); end == start+1 {
		return "", start, false
	}
	return shell.Escapes(text[start+1 : end-1]), end, true
}

// literalArguments returns a call's first argument if it is a string or a list of strings.
func (s *snippet) literalArguments(site callSite) (literals []string, complete bool) {
	at := site.arguments
	for {
		at = ascii.Skip(s.text, at, func(c byte) bool { return ascii.OneOf(c, "([], \n") })
		literal, end, found := literalAt(s.text, at)
		if !found {
			break
		}
		literals, at = append(literals, literal), end
	}
	// What follows must end the call or be an option such as shell=True, and not add to the command.
	afterName := ascii.Skip(s.text, at, func(c byte) bool { return ascii.IsLetter(c) || c == '_' })
	ends := at == len(s.text) || ascii.OneOf(s.text[at], ");{}") || afterName > at && ascii.At(s.text, afterName) == '='
	return literals, len(literals) > 0 && ends && !strings.Contains(strings.Join(literals, ""), "{")
}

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

// codeData judges the files that code names, and returns what it may have read.
func (in *inspection) codeData(s *snippet) shell.Value {
	data := shell.Opaque()
	removes, writes := in.uses(s, "code-deletes"), in.uses(s, "code-writes")
	touchesFiles := removes || writes || in.uses(s, "code-reads")
	if removes {
		in.note(deletes)
	}
	if removes && len(s.literals) <= 1 && in.uses(s, "code-home") && !s.names["join"] && !strings.ContainsAny(s.text, "+/") {
		in.note(wipes)
	}
	for _, literal := range s.literals {
		path := shell.Literal(literal)
		switch {
		case s.names["execute("] || s.names["query("] || s.names["executescript("]:
			in.query(path)
		case !touchesFiles || literal == "" || strings.ContainsAny(literal, " \n") || isURL(literal):
		case removes && !s.names["join"] && !s.names["split"] && !strings.Contains(s.text, "+"):
			in.remove(path, true)
		case (writes || removes) && len(literal) > 1 && strings.ContainsAny(literal, "/."):
			in.write(path, shell.Opaque(), true)
		}
		if touchesFiles && !strings.ContainsAny(literal, " \n") {
			data.Absorb(in.Read(path))
		}
	}
	if in.uses(s, "code-environment") && !strings.Contains(s.text, "environ[") && !strings.Contains(s.text, "environ.get") && !strings.Contains(s.text, "env.") {
		data.Origin |= shell.Secret
	}
	return data
}

// codeNetwork judges what code sends, and returns the origin of what it may receive.
func (in *inspection) codeNetwork(s *snippet, data shell.Value) shell.Value {
	if !in.uses(s, "code-connects") {
		return shell.Value{}
	}
	sends := in.uses(s, "code-sends") || strings.Contains(s.text, "data=")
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
	startsShell := strings.Contains(s.text, "/bin/sh") || strings.Contains(s.text, "/bin/bash") || s.names["dup2"] || s.names["pty.spawn"]
	if in.uses(s, "code-sockets") && startsShell {
		in.note(remoteShell)
	}
	return in.request(r)
}

// codeCalls judges the commands and the further code that code runs.
func (in *inspection) codeCalls(s *snippet, data shell.Value) shell.Value {
	output := shell.Opaque()
	startsProcesses := in.uses(s, "code-process-modules")
	for _, site := range s.calls {
		is := func(list string) bool { return in.tables.listed(list, site.name) || in.tables.listed(list, site.qualified) }
		runs := is("code-runs") || startsProcesses && is("code-runs-with-module") || site.qualified == ".exec(" && !isPython(s.language)
		if !runs && !is("code-evaluates") {
			continue
		}
		switch literals, complete := s.literalArguments(site); {
		case !runs && complete:
			in.runCode(s.language, shell.Literal(literals[0]), data)
		case len(literals) == 1 && runs:
			output.Absorb(in.runScript(shell.Literal(literals[0]), shell.Value{}))
			fallthrough
		case len(literals) < 2 || !runs:
			if !complete {
				in.note(unknowable)
				in.mustBeLocal(data)
			}
		default:
			output.Absorb(in.runListed(literals, complete))
		}
	}
	if oneOf("perl|ruby|php", s.language) {
		for i, piece := range strings.Split(s.text, "`") {
			if i%2 == 1 {
				output.Absorb(in.runScript(shell.Literal(piece), shell.Value{}))
			}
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
