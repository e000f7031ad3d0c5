package warden

import (
	"cmp"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// pathOptions are PowerShell's ways of naming the file that a command acts on.
const pathOptions = "-path -literalpath -filepath"

func filesAmong(parsed shell.Arguments) []shell.Value {
	return append(parsed.Values(pathOptions), parsed.Operands...)
}

// printFiles judges cat and the filters that print their files in some form.
func (in *inspection) printFiles(c call) shell.Value {
	parsed := shell.Parse(c.args, pathOptions+" --output --exclude")
	if c.name == "sort" {
		parsed = shell.Parse(c.args, "-o --output -t -k")
	}
	content := c.stdin
	if files := filesAmong(parsed); len(files) > 0 {
		content = in.readAll(files, c.stdin)
	}
	if c.name == "cat" {
		return content
	}
	if strings.HasSuffix(content.Text, everything+"\n") && len(parsed.Operands) == 0 && oneOf("sort|uniq|tac", c.name) {
		return content // still every file
	}
	return shell.Opaque(content, c.passThrough())
}

// writeOutput judges the file that a filter is told to write in place of its standard output.
func (in *inspection) writeOutput(c call, output shell.Value) {
	switch {
	case in.tables.listed("output-by-option", c.name):
		in.writeAll(shell.Parse(c.args, "-o --output -t -k").Values("-o --output"), output, false)
	case in.tables.listed("output-by-operand", c.name):
		isNumber := func(operand shell.Value) bool { return strings.Trim(operand.Text, "0123456789") == "" } // an option's value
		if files := slices.DeleteFunc(shell.Parse(c.args, "").Operands, isNumber); len(files) > 1 {
			in.writeAll(files[1:], output, false)
		}
	}
}

// searchFiles judges grep and its like, whose first operand is no file.
func (in *inspection) searchFiles(c call) shell.Value {
	parsed := shell.Parse(c.args, "-e -f -g -t -T -m -A -B -C --regexp --file --glob --iglob --include --exclude --exclude-dir --type -pattern "+pathOptions)
	files, patterns := parsed.Operands, parsed.Values("-e --regexp")
	if !parsed.Has("-e -f --regexp --file --files -pattern") && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	isGrep := oneOf("grep|egrep|fgrep|ugrep", c.name)
	lines := shownLines{
		inverted:     parsed.Has("-v --invert-match"),
		skipsIgnored: !isGrep && !parsed.Has("-u --unrestricted --no-ignore"),
		skipsHidden:  !isGrep && !parsed.Has("-u --unrestricted --hidden"),
		excluded:     parsed.Values("--exclude --exclude-dir"),
	}
	if !parsed.Has("-l -c -q --files-with-matches --count --quiet -t --type") {
		lines.patterns = patterns
	}
	content := in.readAll(slices.Concat(files, parsed.Values("-f --file "+pathOptions)), c.stdin)
	for _, folder := range orCurrentFolder(files) {
		if oneOf("rg|ag|ack|ugrep", c.name) || oneOf("*grep", c.name) && parsed.Has("-r -R --recursive") {
			content.Absorb(in.search(folder, parsed.Values("-g --glob --iglob --include"), lines))
		}
	}
	if c.name == "yq" && parsed.Has("-i --inplace") {
		in.writeAll(files, shell.Opaque(content), false)
	}
	return shell.Opaque(content, c.passThrough())
}

// nameFiles judges programs that look at files, or use a key, without showing the content.
func (in *inspection) nameFiles(c call) shell.Value {
	output := c.passThrough()
	parsed := shell.Parse(c.args, pathOptions+" -filter -include")
	operands := filesAmong(parsed)
	if slices.ContainsFunc(operands, func(arg shell.Value) bool { return strings.HasPrefix(strings.ToLower(arg.Text), "env:") }) {
		output.Origin |= shell.Secret
	}
	if len(operands) == 1 && c.name == "which" {
		return output.WithText(operands[0].Text)
	}
	if len(operands) <= 1 && oneOf("ls|get-childitem|gci|dir", c.name) && !parsed.Has("-filter -include") {
		return output.WithText(cmp.Or(shell.Join(operands, "").Text, ".") + "/*\n")
	}
	return output
}

func (in *inspection) writeAll(paths []shell.Value, content shell.Value, appends bool) {
	for _, path := range paths {
		in.write(path, content, appends)
	}
}

// writeFiles judges tee, touch and the others that write every file they are given.
func (in *inspection) writeFiles(c call) shell.Value {
	parsed := shell.Parse(c.args, "-m -r -s -t -d --mode --reference --size --date -value -itemtype -encoding "+pathOptions)
	files, content := filesAmong(parsed), c.stdin
	if strings.HasSuffix(c.name, "-content") || strings.HasPrefix(c.name, ".") {
		split := min(1, len(files))
		files, content = files[:split], shell.Join(slices.Concat(files[split:], parsed.Values("-value"), []shell.Value{c.stdin}), " ")
	}
	if content.Text == "" {
		content = shell.Opaque()
	}
	in.writeAll(files, content, parsed.Has("-a --append") || c.name == "add-content")
	return c.stdin
}

func (in *inspection) removeFiles(c call) shell.Value {
	parsed := shell.Parse(c.args, pathOptions+" -filter -include -exclude")
	if parsed.Has("--no-preserve-root") {
		in.note(wipes)
	}
	files := filesAmong(parsed)
	recursive := parsed.Has("-r -R --recursive") || c.name == "rimraf" || c.name == ".delete" || strings.HasPrefix(c.name, "trash")
	if oneOf("del|erase|rd|rmdir", c.name) {
		recursive = recursive || slices.ContainsFunc(files, func(arg shell.Value) bool { return strings.EqualFold(arg.Text, "/s") })
	}
	if len(files) == 0 && c.stdin.Text != "" {
		files = []shell.Value{c.stdin.WithText(strings.TrimSpace(c.stdin.Text))}
	}
	if len(files) == 0 {
		in.note(deletes)
	}
	for _, file := range files {
		in.remove(file, recursive)
	}
	return shell.Opaque()
}

// archiveFiles judges tar, zip and the compressors.
func (in *inspection) archiveFiles(c call) shell.Value {
	output := c.passThrough()
	mentioned := in.mentions(c.args)
	for _, file := range mentioned {
		output.Absorb(in.Read(file))
		if slices.Equal(in.locate(file).whole(), place{"~"}) {
			output.Origin |= shell.Secret // A whole home folder holds keys.
		}
	}
	in.mayHaveWritten(mentioned, output)
	parsed := shell.Parse(c.args, "-C --directory -destinationpath")
	folders := parsed.Values("-C --directory -destinationpath")
	if c.name == "unzip" {
		folders = shell.Parse(c.args, "-d").Values("-d")
	}
	packs := parsed.Has("-c --create") || len(c.args) > 0 && strings.HasPrefix(c.args[0].Text, "c")
	if !packs {
		in.writeAll(folders, shell.Opaque(), false)
		output.Origin |= shell.Decoded
	}
	return output
}

func (in *inspection) dd(c call) shell.Value {
	content := c.stdin
	var outputs []shell.Value
	for _, arg := range c.args {
		switch key, file, _ := strings.Cut(arg.Text, "="); key {
		case "if":
			content = in.Read(arg.WithText(file))
		case "of":
			outputs = append(outputs, arg.WithText(file))
		}
	}
	in.writeAll(outputs, content, false)
	return content
}
