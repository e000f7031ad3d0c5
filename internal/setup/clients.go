// Package setup takes a fresh machine to a working agent: it gets a browser, and
// registers Picket and its hooks in the settings of MCP clients.
package setup

import (
	"cmp"
	"os"
	"path/filepath"
)

// Folders are where clients keep a user's settings.
type Folders struct {
	// Home is the user's, and Config is as os.UserConfigDir gives it.
	Home, Config string
	// Claude, Codex and Gemini are CLAUDE_CONFIG_DIR, CODEX_HOME and GEMINI_CLI_HOME, where those are set.
	Claude, Codex, Gemini string
}

// Client is a program that runs an agent.
type Client struct {
	// Name is for the command line, and Title for people.
	Name, Title string
	// NextStep is what a person must do before the client uses its new settings.
	NextStep string

	// folder exists once the client has run, and program is its command.
	folder, program string
	// serversFile lists MCP servers under serversKey.
	serversFile, serversKey string
	// namesTransport is set where a server's entry must say that it speaks stdio.
	namesTransport bool

	hooksFile string
	// guarding are the events whose hook can stop a tool, and observing are the others.
	guarding, observing []string
	// groupsHooks is set where an event lists groups of hooks rather than hooks.
	groupsHooks bool
	// failClosed holds the fields with which a guarding hook that crashes or times out denies.
	failClosed map[string]any
	// hooksVersion is the version that the hooks file must state, if any.
	hooksVersion int
}

// Clients returns the clients that Picket can register with.
func Clients(in Folders) []Client {
	claude := cmp.Or(in.Claude, filepath.Join(in.Home, ".claude"))
	codex := cmp.Or(in.Codex, filepath.Join(in.Home, ".codex"))
	gemini := filepath.Join(cmp.Or(in.Gemini, in.Home), ".gemini")
	cursor, desktop, code := filepath.Join(in.Home, ".cursor"), filepath.Join(in.Config, "Claude"), filepath.Join(in.Config, "Code", "User")
	return []Client{
		{
			Name: "claude-code", Title: "Claude Code", NextStep: "start a new session", folder: claude, program: "claude",
			serversFile: filepath.Join(cmp.Or(in.Claude, in.Home), ".claude.json"), serversKey: "mcpServers", namesTransport: true,
			hooksFile: filepath.Join(claude, "settings.json"), groupsHooks: true, failClosed: map[string]any{"onFailure": "block"},
			guarding:  []string{"PreToolUse"},
			observing: []string{"PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "SessionStart", "SessionEnd"},
		},
		{
			Name: "claude-desktop", Title: "Claude Desktop", NextStep: "quit it and open it again", folder: desktop,
			serversFile: filepath.Join(desktop, "claude_desktop_config.json"), serversKey: "mcpServers",
		},
		{
			Name: "codex", Title: "Codex", NextStep: "start it, and trust Picket's hooks under /hooks; until then they do not run", folder: codex, program: "codex",
			serversFile: filepath.Join(codex, "config.toml"), serversKey: "mcp_servers",
			hooksFile: filepath.Join(codex, "hooks.json"), groupsHooks: true,
			guarding: []string{"PreToolUse"}, observing: []string{"PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd"},
		},
		{
			Name: "cursor", Title: "Cursor", NextStep: "restart it", folder: cursor, program: "cursor",
			serversFile: filepath.Join(cursor, "mcp.json"), serversKey: "mcpServers", namesTransport: true,
			hooksFile: filepath.Join(cursor, "hooks.json"), hooksVersion: 1, failClosed: map[string]any{"failClosed": true},
			guarding:  []string{"beforeShellExecution", "beforeMCPExecution", "preToolUse"},
			observing: []string{"postToolUse", "postToolUseFailure", "beforeSubmitPrompt", "sessionStart", "sessionEnd"},
		},
		{
			Name: "vscode", Title: "VS Code", NextStep: "reload the window, and trust the server when asked", folder: code, program: "code",
			serversFile: filepath.Join(code, "mcp.json"), serversKey: "servers", namesTransport: true,
			hooksFile: filepath.Join(in.Home, ".copilot", "hooks", "picket.json"), hooksVersion: 1,
			guarding: []string{"PreToolUse"}, observing: []string{"PostToolUse", "UserPromptSubmit", "SessionStart"},
		},
		{
			Name: "gemini", Title: "Gemini CLI", NextStep: "start a new session", folder: gemini, program: "gemini",
			serversFile: filepath.Join(gemini, "settings.json"), serversKey: "mcpServers",
			hooksFile: filepath.Join(gemini, "settings.json"), groupsHooks: true,
			guarding: []string{"BeforeTool"}, observing: []string{"AfterTool", "BeforeAgent", "SessionStart", "SessionEnd"},
		},
	}
}

// Installed reports whether the client has settings here, or a program on the PATH.
func (c Client) Installed() bool {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	return exists(c.folder) || exists(c.serversFile) || onPath(c.program)
}
