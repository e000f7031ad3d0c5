package secrets

import (
	"regexp"
	"strings"
	"sync"

	"picket/internal/ascii"
)

// Packages, scripts and endpoints have names such as "cookie" and "reset-password".
// This file knows the values that they are given.

// versionPattern takes no leading zero and no long part, which keeps dates and PINs out.
var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	const part = `(0|[1-9]\d{0,2}|[x*])`
	const tail = `([-+]?(alpha|beta|rc|dev|pre|next|canary|post|a|b)[\w.-]*)?($|[ ,(|])`
	return regexp.MustCompile(`^([\^~<>=]+ ?v?\d+(\.` + part + `){0,2}|v?(\d{1,2}\.` + part + `|\d{1,4}(\.` + part + `){2}))` + tail)
})

// isVersion matches a package's version or range of versions, or where it is fetched from.
func isVersion(text string) bool {
	if source, _, found := strings.Cut(text, ":"); found {
		switch source {
		case "npm", "jsr", "workspace", "catalog", "github", "file", "link":
			return true
		}
	}
	return (ascii.IsDigit(text[0]) || ascii.OneOf(text[0], "^~<>=v")) && versionPattern().MatchString(text)
}

// isLocation matches a path or an address with no random part.
func isLocation(label label, text string) bool {
	for _, start := range [...]string{"./", "../", "~/", "https://", "http://", "git+"} {
		if strings.HasPrefix(text, start) {
			return !looksRandom(text)
		}
	}
	return label == keyLabel && strings.Contains(text, "/") && !looksRandom(text) && !looksGenerated(text)
}

// isCommand matches a script of a package.json, such as "node tools/reset.js".
func isCommand(text string) bool {
	program, arguments, _ := strings.Cut(text, " ")
	switch program {
	case "node", "npm", "npx", "pnpm", "yarn", "tsx", "ts-node", "bun", "deno", "python", "bash", "sh", "php":
		return arguments != ""
	}
	return false
}
