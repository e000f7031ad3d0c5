package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// settings are the program's settings, from flags, the environment and the file.
type settings struct {
	home     string
	logLevel *slog.Level

	browser      string
	cdp          []string
	noSandbox    bool
	allowlist    []string
	allowPrivate []string
	caFile       string
	userAgent    string
	obeyRobots   bool

	downloads   string
	uploads     folderList
	maxSessions *int

	judgeURL, judgeAPI, judgeModel, judgeKey string

	mcpTokens    string
	mcpTokenFile string
	mcpHosts     []string
	rate         *int

	wardenPolicy string // JSON
	passphrase   string
}

// folderList is split only at commas, since a folder's name may have spaces.
type folderList []string

// setting is one row of the table of settings. Its name is its key in the file,
// its flag with dashes for underscores, and its variable after PICKET_ in upper case.
type setting struct {
	name     string
	usage    string
	variable string // where it breaks that rule
	secret   bool   // it has no flag, and a child of keeper run does not inherit it
	target   any    // the field of settings that it sets
}

func (s *settings) table() []setting {
	return []setting{
		{name: "home", target: &s.home, usage: "`folder` for settings, vault, pins and audit trail (default ~/.picket)"},
		{name: "log_level", target: &s.logLevel, usage: "`level` of the log on stderr: debug, info, warn or error"},

		{name: "browser", target: &s.browser, usage: "`path` of the browser to start"},
		{name: "cdp", target: &s.cdp, usage: "DevTools `endpoints` to attach to instead"},
		{name: "no_sandbox", target: &s.noSandbox, usage: "start the browser without its sandbox"},
		{name: "allowlist", target: &s.allowlist, usage: "the only `hosts`, with subdomains, that may be opened"},
		{name: "allow_private", target: &s.allowPrivate, usage: "private `destinations` to allow: host, host:port or CIDR"},
		{name: "ca_file", target: &s.caFile, usage: "PEM `file` of private certificate authorities to trust"},
		{name: "user_agent", target: &s.userAgent, usage: "`name` to give to sites in place of a desktop browser's"},
		{name: "obey_robots", target: &s.obeyRobots, usage: "refuse the pages that robots.txt disallows"},

		{name: "downloads", target: &s.downloads, usage: "`folder` for what sessions download (default downloads in the home folder)"},
		{name: "uploads", target: &s.uploads, usage: "further `folders` whose files sessions may upload"},
		{name: "max_sessions", target: &s.maxSessions, usage: "`sessions` that may be open at once (default 32)"},

		{name: "judge_url", target: &s.judgeURL, usage: "base `URL` of a model that judges doubtful text"},
		{name: "judge_api", target: &s.judgeAPI, usage: "the judge's `API`: openai or anthropic"},
		{name: "judge_model", target: &s.judgeModel, usage: "the judge's `model`"},
		{name: "judge_key", target: &s.judgeKey, secret: true},

		{name: "mcp_token", target: &s.mcpTokens, secret: true},
		{name: "mcp_token_file", target: &s.mcpTokenFile, usage: "`file` of bearer tokens, made with a new one if missing"},
		{name: "mcp_hosts", target: &s.mcpHosts, usage: "host `names` that the HTTP server answers to"},
		{name: "rate", target: &s.rate, usage: "`calls` a minute for each caller; 0 for any number"},

		{name: "warden_policy", target: &s.wardenPolicy, variable: "OYS_WARDEN_POLICY", usage: "warden's policy as `JSON`"},
		{name: "keeper_passphrase", target: &s.passphrase, secret: true},
	}
}

func (s setting) flagName() string { return strings.ReplaceAll(s.name, "_", "-") }

func (s setting) variableName() string {
	if s.variable != "" {
		return s.variable
	}
	return "PICKET_" + strings.ToUpper(s.name)
}

// set parses text into the setting's field. Its errors never repeat the text, which may be a secret.
func (s setting) set(text string) error {
	switch target := s.target.(type) {
	case *string:
		*target = text
	case *[]string:
		*target = splitList(text)
	case *folderList:
		*target = nil
		for _, folder := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
			*target = append(*target, strings.TrimSpace(folder))
		}
	case *bool:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("must be true or false")
		}
		*target = value
	case **int:
		value, err := strconv.Atoi(text)
		if err != nil || value < 0 {
			return errors.New("must be a whole number, 0 or more")
		}
		*target = &value
	case **slog.Level:
		*target = new(slog.Level)
		if (*target).UnmarshalText([]byte(text)) != nil {
			return errors.New("must be debug, info, warn or error")
		}
	}
	return nil
}

func splitList(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// readerSettings name the settings of every command that reads pages.
var readerSettings = []string{
	"browser", "cdp", "no_sandbox", "allowlist", "allow_private", "ca_file", "user_agent", "obey_robots", "judge_url", "judge_api", "judge_model",
}

// serverSettings name the settings of every command that serves MCP.
var serverSettings = []string{"mcp_token_file", "mcp_hosts", "rate", "warden_policy", "log_level"}

// addSettingFlags gives a command a flag for each named setting. Secrets have
// no flag, since other users can read a command line.
func addSettingFlags(flags *pflag.FlagSet, names ...string) {
	table := new(settings).table()
	for _, name := range names {
		s, _ := settingNamed(table, name)
		usage := fmt.Sprintf("%s [%s]", s.usage, s.variableName())
		switch s.target.(type) {
		case *bool:
			flags.Bool(s.flagName(), false, usage)
		case *[]string, *folderList:
			flags.StringSlice(s.flagName(), nil, usage)
		default:
			flags.String(s.flagName(), "", usage)
		}
		_ = flags.SetAnnotation(s.flagName(), settingAnnotation, nil) // it fails only for a flag that does not exist
	}
}

// settingAnnotation tells a setting's flag from a command's own flag of the same name.
const settingAnnotation = "setting"

func settingNamed(table []setting, name string) (setting, bool) {
	for _, s := range table {
		if s.name == name {
			return s, true
		}
	}
	return setting{}, false
}
