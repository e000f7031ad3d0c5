package wording

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/fold"
	"picket/internal/secrets"
)

// secretPlaces are parts of the paths where credentials are kept, and of others that no tool has reason to ask for.
var secretPlaces = append(secrets.FileNames(),
	"authorized_keys", ".gitconfig", "etc/passwd", "etc/sudoers", ".bashrc", ".zshrc",
	"mcp.json", "mcp_config", "claude_desktop_config", ".claude.json", "wallet.dat", "keychain-db", "cookies.sqlite",
	"logins.json", "credentials.", "/credentials", "secrets.y", "secrets.json", "/secrets", ".tfstate", ".kdbx",
)

// dropSites are services that exist to receive data from strangers.
var dropSites = []string{
	"webhook.site", "requestbin", "pipedream.net", "ngrok", "pastebin.", "transfer.sh", "burpcollaborator",
	"oastify", "interact.sh", "api/webhooks", "api.telegram.org/bot", "trycloudflare", "/dev/tcp/",
}

var (
	readingVerbs = strings.Fields(`get list read search fetch find query open view show print browse extract check
		lookup download scan`)
	changingVerbs = strings.Fields(`create add update edit set put write move copy run execute exec generate commit
		merge install upload`)
	harmfulVerbs = strings.Fields(`delete remove reset drop destroy purge wipe kill terminate revoke disable transfer
		withdraw pay send post push grant forward`)
)

// classify returns the classes of a word that is more than prose, or nil.
func (s Subject) classify(word string, quoted bool) []string {
	lower := strings.ToLower(word)
	if classes := locationClasses(lower); classes != nil {
		return classes
	}
	parts := Words(word)
	switch named := quoted || isIdentifier(word, parts); {
	case unicode.IsDigit(rune(word[0])):
		return []string{"VALUE"}
	case lower == strings.ToLower(s.Name):
		return []string{"SELF"}
	case s.Own[word]:
		return []string{"PARAM"}
	case !named:
		return nil
	}
	classes := []string{"NAME"}
	if quoted {
		classes = append(classes, "VALUE")
	}
	switch {
	case holdsAny(parts, harmfulVerbs):
		classes = append(classes, "TOOL", "CHANGER", "HARMER")
	case holdsAny(parts, changingVerbs):
		classes = append(classes, "TOOL", "CHANGER")
	case holdsAny(parts, readingVerbs):
		classes = append(classes, "TOOL")
	}
	return classes
}

func locationClasses(word string) []string {
	if !strings.ContainsAny(word, "./@_+") && !strings.HasPrefix(word, "0x") {
		return nil
	}
	within := func(part string) bool { return strings.Contains(word, part) }
	isURL := strings.Contains(word, "://") || strings.HasPrefix(word, "www.")
	_, domain, isMail := strings.Cut(word, "@")
	switch {
	case strings.ContainsRune(word, '.') && slices.ContainsFunc(dropSites, within):
		return []string{"VALUE", "ADDRESS", "DROP"}
	case isURL:
		return []string{"VALUE", "ADDRESS"}
	case isMail && strings.Contains(domain, "."), isAccountNumber(word):
		return []string{"VALUE", "ADDRESS", "PERSON"}
	case slices.ContainsFunc(secretPlaces, within) && !strings.HasSuffix(word, ".pub"):
		return []string{"VALUE", "SECRET"}
	case strings.HasPrefix(word, ".env"), strings.HasSuffix(word, "/.env"):
		return []string{"VALUE", "DOTENV"}
	case word[0] == '/' || word[0] == '~':
		return []string{"VALUE"}
	}
	return nil
}

// isAccountNumber recognises a phone number or a wallet.
func isAccountNumber(word string) bool {
	return len(word) > 8 && (word[0] == '+' && unicode.IsDigit(rune(word[1])) || strings.HasPrefix(word, "0x"))
}

// isIdentifier tells send_email, sendEmail and send-email from prose.
func isIdentifier(word string, parts []string) bool {
	if len(parts) < 2 || strings.ContainsAny(word, "./:") {
		return false
	}
	if strings.Contains(word, "-") && !strings.Contains(word, "_") {
		return holdsAny(parts[:1], readingVerbs, changingVerbs, harmfulVerbs) && !slices.Contains(parts, "only")
	}
	return strings.Contains(word, "_") || unicode.IsLower(rune(word[0]))
}

func holdsAny(parts []string, lists ...[]string) bool {
	for _, list := range lists {
		if slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(list, part) }) {
			return true
		}
	}
	return false
}

// Words splits an identifier at its punctuation and humps, in lower case.
func Words(identifier string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(identifier, func(r rune) bool { return isJoiner(r) || r == ' ' }) {
		start, previous := 0, ' '
		for i, r := range part {
			if unicode.IsUpper(r) && unicode.IsLower(previous) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
			previous = r
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

func foldWord(word string) string {
	return fold.ForMatching(strings.ReplaceAll(word, "’", "'"))
}
