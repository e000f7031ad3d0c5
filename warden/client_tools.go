package warden

import (
	"slices"
	"strings"

	"picket/warden/internal/shell"
)

var (
	keepsSession = rule{Yellow, "tool.session", "works only within the agent's own session"}
	publishes    = rule{Red, "tool.publishes", "publishes or changes something outside this machine"}
	changesGit   = rule{Yellow, "git.local", "changes the local repository in a way that can be undone"}
)

// OnlyPlans reports whether a tool is one with which a client lets its agent keep plans or ask the user.
func OnlyPlans(tool string) bool { return loadTables().listed("planning-tools", tool) }

// hostedTools are Claude Code's tools that act on the user's account, with the argument
// that chooses the act, and those acts that only read. Any other publishes, and so does none.
var hostedTools = map[string]struct{ argument, reads string }{
	"Artifact":      {"action", "list|list_*|read|read_asset|status|watch|unwatch"},
	"Projects":      {"method", "project_info|project_read|project_search|project_memory_list|project_memory_read"},
	"RemoteTrigger": {"action", "list|get|list_runs|get_run_log"},
}

// judgeKnownTool judges a tool whose every argument has a known meaning, and reports whether this is one.
func (in *inspection) judgeKnownTool(name string, input any) (known bool) {
	object, _ := input.(map[string]any)
	f := fieldsOf(object)
	hosted, isHosted := hostedTools[name]
	var r rule
	switch {
	case OnlyPlans(name):
		r = onlyReads
	case isHosted:
		r = in.hostedTool(oneOf(hosted.reads, f.text(hosted.argument)), f)
	case in.tables.listed("session-tools", name) || name == "write_stdin" && f.text("chars") == "":
		r = sessionTool(name, f)
	case oneOf("git_add|git_commit|git_reset|git_checkout|git_branch|git_create_branch", ownName(name)) && in.hasOnlyGitArguments(f):
		r = in.gitTool(ownName(name), f)
	default:
		return false
	}
	if in.note(r); r.tier > Red {
		in.effect = Local
	}
	if OnlyPlans(name) {
		in.effect = Reads
	}
	return true
}

func (in *inspection) hostedTool(reads bool, f fields) rule {
	if folder := f.text("outdir"); folder != "" {
		in.write(shell.Literal(folder), shell.Opaque(), false)
	}
	if reads {
		return onlyReads
	}
	in.send(shell.Literal(asText(f)))
	if file := f.text("filepath", "localpath"); file != "" {
		in.send(in.Read(shell.Literal(file)))
	}
	return publishes
}

func sessionTool(name string, f fields) rule {
	switch {
	case slices.Contains(f["discardchanges"], any(true)):
		return discardsWork
	case f.text("isolation") == "remote", name == "SendMessage" && strings.ContainsAny(f.text("to", "recipient"), ":/"):
		return publishes // It reaches a session that this hook may not guard.
	}
	return keepsSession
}

func (in *inspection) hasOnlyGitArguments(f fields) bool {
	for key := range f {
		if !in.tables.listed("git-arguments", key) {
			return false
		}
	}
	return f.text("repopath") != ""
}

// gitTool judges the tools of mcp-server-git that change a repository. Its git_reset only unstages.
func (in *inspection) gitTool(name string, f fields) rule {
	repository, branch := shell.Literal(f.text("repopath")), f.text("branchname")
	in.change(kindWrite, in.accessTo(repository))
	if name == "git_checkout" {
		// The name goes to git as it is, and may be a path.
		in.run(call{admitted: in.admitted}, []shell.Value{
			shell.Literal("git"), shell.Literal("-C"), repository, shell.Literal("checkout"), shell.Literal(branch),
		}, shell.Value{})
	}
	if name == "git_checkout" && shell.IsOption(branch) {
		return discardsWork
	}
	return changesGit
}
