package canon

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ReadPath reads a manifest file, a skill's folder, or a folder of such folders.
func ReadPath(name string) (*Manifest, error) {
	manifest, err := readPath(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == name {
		err = failed.Err
	}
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
		if filepath.Ext(name) == ".toml" {
			return parseCodex(decodeText(content))
		}
		manifest, err := Parse(content)
		if err == nil && isGeminiPath(name) {
			manifest.setVariables(BareEverywhere)
		}
		return manifest, err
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

func isGeminiPath(name string) bool {
	name, _ = filepath.Abs(name)
	return filepath.Base(filepath.Dir(name)) == ".gemini" || filepath.Base(name) == "gemini-extension.json"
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
		case name == gitFolder && entry.IsDir():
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
