package warden

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

// shownLines says which lines a search prints. With no patterns it prints none.
type shownLines struct {
	patterns, excluded                  []shell.Value
	inverted, skipsIgnored, skipsHidden bool
}

// The limits on the looking on disk that one search can cause.
const (
	maxSearchedFolders = 32
	maxFolderEntries   = 256
	maxSecretFile      = 64 << 10
)

// secretShownBy returns a file of secrets near the top of a folder, if the search would print a line of it.
func (in *inspection) secretShownBy(folder shell.Value, globs []shell.Value, lines shownLines) string {
	if len(lines.patterns) == 0 || in.shell.Dir == "" || !folder.Certain() || in.cleanup.elsewhere {
		return ""
	}
	var chosen []string
	for _, glob := range globs {
		chosen = append(chosen, in.alternatives(glob.Text)...)
		if pattern, excludes := strings.CutPrefix(glob.Text, "!"); excludes {
			lines.excluded = append(lines.excluded, shell.Literal(pattern))
		}
	}
	folders := []string{in.folders.absolute(folder.Text, in.shell.Dir)}
	for i := 0; i < min(len(folders), maxSearchedFolders) && in.shell.Spend(commandCost); i++ {
		for _, entry := range firstEntries(folders[i]) {
			name, file := entry.Name(), path.Join(folders[i], entry.Name())
			matches := func(glob string) bool { matched, _ := path.Match(path.Base(glob), name); return matched }
			switch {
			case lines.skipsHidden && name[0] == '.', slices.ContainsFunc(lines.excluded, func(glob shell.Value) bool { return matches(glob.Text) }):
			case entry.IsDir():
				if name != ".git" && !in.tables.paths["caches"].hasName(name) && !in.tables.paths["build-output"].hasName(name) {
					folders = append(folders, file)
				}
			case in.tables.paths["project-secrets"].hasName(strings.ToLower(name)) && in.holdsSecrets(in.folders.placeOf(file)) &&
				(len(chosen) == 0 || slices.ContainsFunc(chosen, matches)) && lines.includeOneOf(file):
				return file
			}
		}
	}
	return ""
}

func firstEntries(folder string) []os.DirEntry {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() { // To open a pipe would wait.
		return nil
	}
	opened, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer opened.Close()
	entries, _ := opened.ReadDir(maxFolderEntries)
	return entries
}

func (s shownLines) includeOneOf(file string) bool {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSecretFile {
		return false
	}
	content, _ := os.ReadFile(file) // What cannot be read cannot be shown.
	matches := s.inverted || slices.ContainsFunc(s.patterns, func(pattern shell.Value) bool {
		expression, err := regexp.Compile("(?im)" + strings.ReplaceAll(pattern.Text, `\|`, "|"))
		return strings.Contains(string(content), pattern.Text) || err == nil && expression.Match(content)
	})
	if !matches || !s.skipsIgnored {
		return matches
	}
	repository, found := repositoryOf(path.Dir(file))
	return !found || gitKeeps(repository, strings.TrimPrefix(file, repository+"/"), true)
}
