package warden

import (
	"path"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// search judges reading all files beneath a folder, or those that the globs choose.
func (in *inspection) search(folder shell.Value, globs []shell.Value, lines shownLines) shell.Value {
	content := shell.Opaque()
	if file := in.secretShownBy(folder, globs, lines); file != "" {
		content.Absorb(in.Read(shell.Literal(file)))
	}
	if len(globs) == 0 && slices.Equal(in.locate(folder).whole(), place{"~"}) {
		in.note(readsSecret) // A whole home folder holds keys.
		content.Origin |= shell.Secret
	}
	for _, glob := range globs {
		for _, pattern := range in.alternatives(glob.Text) {
			// A pattern as loose as *env* names no listed file, but is meant to find this one.
			if name := path.Base(pattern); strings.Trim(name, "*") != "" {
				if matches, _ := path.Match(name, ".env"); matches {
					pattern = ".env"
				}
			}
			if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "~") {
				pattern = folder.Text + "/" + strings.ReplaceAll(pattern, "**/", "")
			}
			content.Absorb(in.Read(folder.WithText(pattern)))
		}
	}
	return content
}

// alternatives spells out "*.{js,ts} a,b" as its patterns, less those that exclude files.
func (in *inspection) alternatives(glob string) (patterns []string) {
	if !in.shell.Spend(len(glob) + commandCost) {
		return nil
	}
	end := strings.IndexByte(glob, '}')
	start := strings.LastIndexByte(glob[:max(end, 0)], '{')
	if start < 0 {
		patterns = strings.FieldsFunc(glob, func(r rune) bool { return r == ' ' || r == ',' })
		return slices.DeleteFunc(patterns, func(pattern string) bool { return pattern[0] == '!' })
	}
	for choice := range strings.SplitSeq(glob[start+1:end], ",") {
		patterns = append(patterns, in.alternatives(glob[:start]+choice+glob[end+1:])...)
	}
	return patterns
}

func orCurrentFolder(folders []shell.Value) []shell.Value {
	if len(folders) == 0 {
		return []shell.Value{shell.Literal(".")}
	}
	return folders
}
