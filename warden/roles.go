package warden

import "picket/warden/internal/shell"

// role reads the arguments of a kind of program, notes what it does, and returns what it prints.
type role func(*inspection, call) shell.Value

// roles returns the code for each role that tables/roles.txt names.
func roles() map[string]role {
	return map[string]role{
		"shell":               (*inspection).startShell,
		"source":              (*inspection).source,
		"eval":                (*inspection).eval,
		"powershell":          (*inspection).startPowerShell,
		"cmd":                 (*inspection).startCmd,
		"invoke-expression":   (*inspection).invokeExpression,
		"schedules":           (*inspection).schedule,
		"interpreter":         (*inspection).interpret,
		"awk":                 (*inspection).awk,
		"sed":                 (*inspection).sed,
		"editor":              (*inspection).edit,
		"database":            (*inspection).queryDatabase,
		"find":                (*inspection).find,
		"xargs":               (*inspection).xargs,
		"git":                 (*inspection).git,
		"container":           (*inspection).container,
		"http":                (*inspection).httpClient,
		"socket":              (*inspection).socket,
		"prints-files":        (*inspection).printFiles,
		"searches-files":      (*inspection).searchFiles,
		"names-files":         (*inspection).nameFiles,
		"writes-files":        (*inspection).writeFiles,
		"removes-files":       (*inspection).removeFiles,
		"copies-files":        (*inspection).copyFiles,
		"archives-files":      (*inspection).archiveFiles,
		"changes-permissions": (*inspection).changePermissions,
		"dd":                  (*inspection).dd,
		"echo":                (*inspection).echo,
		"silent":              (*inspection).printNothing,
		"printf":              (*inspection).printf,
		"decodes":             (*inspection).decode,
		"cd":                  (*inspection).changeFolder,
		"mktemp":              (*inspection).makeTemporary,
		"pwd":                 (*inspection).printFolder,
		"read":                (*inspection).readVariables,
		"printenv":            (*inspection).printEnvironment,
		"alias":               (*inspection).alias,
	}
}
