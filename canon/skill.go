package canon

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	skillEntry = "SKILL.md"
	gitFolder  = ".git" // is neither read nor pinned
	// maxShownBytes bounds the text that a lock file keeps of one file, for diffs.
	maxShownBytes = 128 << 10
)

// skillFile is one file of a skill, or a symbolic link, which is never followed.
type skillFile struct {
	SHA256 string   `json:"sha256,omitzero"`
	Lines  []string `json:"lines,omitzero"`
	Link   string   `json:"link,omitzero"`

	path, text string
}

func newSkillFile(name string, content []byte) skillFile {
	sum := sha256.Sum256(content)
	file := skillFile{SHA256: hex.EncodeToString(sum[:]), path: name}
	// A stray NUL must not turn a page of instructions into an unread binary.
	if text := decodeText(content); isMarkdown(name) || !bytes.ContainsRune(text, 0) {
		file.text = string(text)
	}
	if file.text != "" && len(file.text) <= maxShownBytes {
		file.Lines = strings.Split(file.text, "\n")
	}
	return file
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// escapes reports whether the file is a link to something that is not vetted with its skill.
func (f skillFile) escapes() bool {
	if f.Link == "" {
		return false
	}
	link := filepath.ToSlash(f.Link)
	// Past the first name, .. may lead on from where another link ends.
	steps := strings.Split(strings.ToLower(link), "/")
	for len(steps) > 0 && (steps[0] == "." || steps[0] == "..") {
		steps = steps[1:]
	}
	isHidden := slices.Contains(steps, "..") || slices.Contains(steps, gitFolder)
	return isHidden || filepath.IsAbs(f.Link) || !filepath.IsLocal(path.Join(path.Dir(f.path), link))
}

// newSkill takes the name from the front matter when no folder gives one.
func newSkill(name string, files []skillFile) Item {
	byPath := map[string]skillFile{}
	for _, file := range files {
		byPath[file.path] = file
	}
	name = cmp.Or(name, declaredName(byPath[skillEntry].text), "skill")
	return Item{ID: ID{Kind: KindSkill, Name: name}, Definition: encode(byPath), files: files}
}

func declaredName(text string) string {
	frontMatter, _, _ := strings.Cut(text, "\n---")
	_, rest, _ := strings.Cut(frontMatter, "\nname:")
	name, _, _ := strings.Cut(rest, "\n")
	return strings.Trim(name, " \t\r\"'")
}
