package warden

import "picket/warden/internal/shell"

// role reads the arguments of a kind of program, notes what it does, and returns what it prints.
type role func(*inspection, call) shell.Value

// roleNamed returns the role that tables/roles.txt names, or nil.
func roleNamed(name string) role {
	switch name {
	case "shell":
		return (*inspection).startShell
	case "source":
		return (*inspection).source
	case "eval":
		return (*inspection).eval
	case "powershell":
		return (*inspection).startPowerShell
	case "cmd":
		return (*inspection).startCmd
	case "invoke-expression":
		return (*inspection).invokeExpression
	case "interpreter":
		return (*inspection).interpret
	case "awk":
		return (*inspection).awk
	case "sed":
		return (*inspection).sed
	case "editor":
		return (*inspection).edit
	case "database":
		return (*inspection).queryDatabase
	case "find":
		return (*inspection).find
	case "xargs":
		return (*inspection).xargs
	case "git":
		return (*inspection).git
	case "container":
		return (*inspection).container
	case "http":
		return (*inspection).httpClient
	case "socket":
		return (*inspection).socket
	}
	if role := fileRoleNamed(name); role != nil {
		return role
	}
	return builtinRoleNamed(name)
}

func fileRoleNamed(name string) role {
	switch name {
	case "prints-files":
		return (*inspection).printFiles
	case "searches-files":
		return (*inspection).searchFiles
	case "names-files":
		return (*inspection).nameFiles
	case "writes-files":
		return (*inspection).writeFiles
	case "removes-files":
		return (*inspection).removeFiles
	case "copies-files":
		return (*inspection).copyFiles
	case "archives-files":
		return (*inspection).archiveFiles
	case "changes-permissions":
		return (*inspection).changePermissions
	case "dd":
		return (*inspection).dd
	}
	return nil
}

func builtinRoleNamed(name string) role {
	switch name {
	case "echo":
		return (*inspection).echo
	case "printf":
		return (*inspection).printf
	case "decodes":
		return (*inspection).decode
	case "cd":
		return (*inspection).changeFolder
	case "pwd":
		return (*inspection).printFolder
	case "read":
		return (*inspection).readVariables
	case "printenv":
		return (*inspection).printEnvironment
	case "alias":
		return (*inspection).alias
	}
	return nil
}
