package canon

import (
	"os"
	"path/filepath"
	"slices"
)

// Folders are the places under which clients keep their configs and skills.
type Folders struct {
	Home    string // the user's home
	Config  string // as os.UserConfigDir gives it
	Project string // the working directory
}

// Installed returns the paths of the configs and skills of Claude Code, Claude
// Desktop, Codex, Cursor, Gemini CLI and VS Code that exist. A settings file among
// them may configure no server; reading it then gives ErrNoManifest.
func Installed(in Folders) []string {
	configs := under(in.Home, ".claude.json", ".cursor/mcp.json", ".codex/config.toml", ".gemini/settings.json")
	configs = append(configs, under(in.Project, ".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json", ".vscode/settings.json",
		".codex/config.toml", ".gemini/settings.json")...)
	configs = append(configs, under(in.Config, "Claude/claude_desktop_config.json",
		"Code/User/mcp.json", "Code/User/settings.json", "Code - Insiders/User/mcp.json")...)
	paths := slices.DeleteFunc(configs, func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || info.Size() == 0 // VS Code creates its files empty
	})

	shelves := under(in.Home, ".claude/skills", ".cursor/skills", ".copilot/skills", ".codex/skills", ".gemini/skills", ".agents/skills")
	shelves = append(shelves, under(in.Project, ".claude/skills", ".cursor/skills", ".github/skills", ".codex/skills", ".gemini/skills", ".agents/skills")...)
	for _, shelf := range shelves {
		paths = append(paths, skillFolders(shelf)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func under(folder string, names ...string) []string {
	if folder == "" {
		return nil
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(folder, name)
	}
	return paths
}
