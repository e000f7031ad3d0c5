package secrets

import (
	"strings"

	"picket/internal/ascii"
)

// argument matches a literal that a call gives to the name text[start:end], as
// in define('DB_PASSWORD', '...') and setPassword("...").
func argument(text string, start, end int) (Span, bool) {
	valueStart := end + len("(")
	if quote := ascii.At(text, end); quote != '(' {
		if !ascii.OneOf(quote, `"'`) || ascii.At(text, end+1) != ',' || ascii.At(text, start-2) != '(' {
			return Span{}, false
		}
		valueStart = ascii.Skip(text, end+len(`",`), ascii.IsBlank)
	}
	label := labelOf(text[start:end])
	if label == noLabel {
		return Span{}, false
	}
	// Such a call as often takes a message, a format or a second name.
	value := readValue(text, valueStart)
	isSecret := looksGenerated(value.text) || label == passwordLabel && looksChosen(value.text)
	return value.spanIf(text, value.quoted() && isSecret && !isReference(value.text) && !strings.Contains(value.text, " "))
}

// shortFlags are the one-letter options by which programs take a password.
// The same letters mean ports and folders to other programs.
var shortFlags = []struct {
	program, flag string
	attached      bool
}{
	{"mysql", "-p", true},
	{"mariadb", "-p", true},
	{"sshpass", "-p", false},
	{"mongo", "-p", false},
	{" login ", "-p", false},
	{"redis-cli", "-a", false},
	{"sqlcmd", "-P", false},
}

// shortFlagPassword matches the password of the option text[start:end].
func shortFlagPassword(text string, start, end int) (Span, bool) {
	if end-start < len("-p") || !ascii.OneOf(text[start+1], "pPa") || ascii.At(text, start-1) != ' ' {
		return Span{}, false
	}
	command := text[max(0, start-longestValue):start]
	command = command[strings.LastIndexAny(command, "\n;|&")+1:]
	for _, option := range shortFlags {
		if !strings.HasPrefix(text[start:], option.flag) || !strings.Contains(command, option.program) {
			continue
		}
		valueStart := start + len(option.flag)
		if ascii.At(text, valueStart) == ' ' && !option.attached {
			valueStart++
		}
		value := readValue(text, valueStart)
		isPorts := strings.Trim(value.text, "0123456789:") == "" && strings.Contains(command, "docker")
		return value.spanIf(text, len(value.text) >= 4 && value.text[0] != '-' && !isReference(value.text) && !isPorts)
	}
	return Span{}, false
}
