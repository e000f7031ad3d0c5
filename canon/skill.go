package canon

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const (
	skillEntry = "SKILL.md"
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

// escapes reports whether the file is a link to somewhere outside its skill.
func (f skillFile) escapes() bool {
	return f.Link != "" && (filepath.IsAbs(f.Link) || !filepath.IsLocal(path.Join(path.Dir(f.path), f.Link)))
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

// ReadPath reads a manifest file, a skill's folder, or a folder of such folders.
func ReadPath(name string) (*Manifest, error) {
	manifest, err := readPath(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return manifest, nil
}

func readPath(name string) (*Manifest, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		content, err := readAtMost(name, MaxBytes)
		if err != nil {
			return nil, err
		}
		return Parse(content)
	}
	folders := skillFolders(name)
	if len(folders) == 0 {
		return nil, fmt.Errorf("neither this folder nor one directly in it has a %s", skillEntry)
	}
	manifest := &Manifest{}
	for _, folder := range folders {
		skill, err := readSkill(folder)
		if err != nil {
			return nil, err
		}
		manifest.Items = append(manifest.Items, skill)
	}
	return manifest, nil
}

func skillFolders(folder string) []string {
	if exists(filepath.Join(folder, skillEntry)) {
		return []string{folder}
	}
	var folders []string
	entries, _ := os.ReadDir(folder) // what cannot be listed holds no skill that loads
	for _, entry := range entries {
		if inner := filepath.Join(folder, entry.Name()); exists(filepath.Join(inner, skillEntry)) {
			folders = append(folders, inner)
		}
	}
	return folders
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func readSkill(folder string) (Item, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Item{}, err
	}
	var files []skillFile
	budget := MaxBytes
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(filepath.Join(folder, name))
			files = append(files, skillFile{path: name, Link: target})
			return err
		case entry.Type().IsRegular():
			content, err := readAtMost(filepath.Join(folder, name), budget)
			budget -= len(content)
			files = append(files, newSkillFile(name, content))
			return err
		}
		return nil
	})
	return newSkill(filepath.Base(folder), files), err
}

func readAtMost(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, ErrTooLarge
	}
	return content, err
}
