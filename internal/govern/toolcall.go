package govern

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"picket/internal/govern/record"
	"picket/warden"
)

// This file is the second rule of containment for tools: what changes things in the user's name waits.

// toolCall is a call's arguments, read for where they would send something.
type toolCall struct {
	name   string
	effect warden.Effect
	fields []field
}

// field is one string or number in the arguments, with the words of its key.
type field struct {
	key  []string
	text string
}

func fieldsOf(key string, value any) (fields []field) {
	switch value := value.(type) {
	case string:
		if strings.TrimSpace(value) != "" {
			fields = append(fields, field{warden.Words(key), value})
		}
	case float64:
		fields = append(fields, field{warden.Words(key), strconv.FormatFloat(value, 'f', -1, 64)})
	case bool:
		if f := (field{warden.Words(key), key}); value && f.isAny(audienceKeys) {
			fields = append(fields, f)
		}
	case []any:
		for _, item := range value {
			fields = append(fields, fieldsOf(key, item)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if found := findMentions(name); len(found.accounts) > 0 && name[0] != '@' || strings.Contains(name, "://") {
				fields = append(fields, field{warden.Words(key), name}) // as in {"guests": {"ada@example.com": true}}
			}
			// The outer key counts too, as in {"to": {"name": "Ada"}}.
			fields = append(fields, fieldsOf(key+" "+strings.ReplaceAll(name, "__", "_"), value[name])...)
		}
	}
	return fields
}

// The words of keys, by what they say of their values.
var (
	recipientKeys = strings.Fields("to cc bcc recipient recipients participant participants attendee attendees invitee invitees " +
		"guest guests assignee assignees payee beneficiary webhook callback")
	// placeKeys name where a message or an entry goes, when that is no person's address.
	placeKeys = strings.Fields("to channel room chat conversation thread user username receiver contact group team owner org repo repository " +
		"account iban phone bucket")
	audienceKeys = strings.Fields("public publish published everyone broadcast share shared")
	fileKeys     = strings.Fields("path paths file files filename filenames filepath dir directory folder source destination")
	// localKeys are the last words of all that a tool needs to change a file on this machine.
	localKeys = slices.Concat(fileKeys, strings.Fields("name target content contents text data string str line lines start end offset range "+
		"mode encoding command patch diff input edit edits pattern replacement replacements old new message branch type contains code explanation instructions"))
	addressKeys = strings.Fields("url urls uri uris href link links host hostname domain site website webpage page endpoint address server")
	titleKeys   = strings.Fields("title subject summary")
	proseKeys   = strings.Fields("title subject summary body text content message description note notes comment location place markdown html query q prompt pattern")
	timeKeys    = strings.Fields("time date datetime day start end due deadline duration minutes hours timezone zone")
	extraKeys   = strings.Fields("header headers param params query cookie cookies agent referer")
	// consequentialKeys show that a call pays, grants access or changes credentials, whatever its name says.
	consequentialKeys = strings.Fields("amount price cost currency iban card payment permission permissions role roles access password passphrase pin token secret")
)

func (f field) isAny(keys []string) bool {
	return slices.ContainsFunc(f.key, func(word string) bool { return slices.Contains(keys, word) })
}

// endsIn goes by the key's last word, so that message_id is no prose.
func (f field) endsIn(keys ...string) bool {
	return len(f.key) > 0 && slices.Contains(keys, f.key[len(f.key)-1])
}

func (f field) isProse() bool { return f.endsIn(proseKeys...) && !f.isAny(recipientKeys) }

var (
	timeShape = regexp.MustCompile(`^([\d\s:./+TZ-]{1,32}([ap]m)?|UTC|[A-Z][a-z]+/[A-Za-z_]+)$`)
	// accountShape is a bank account or a phone number.
	accountShape = regexp.MustCompile(`^([A-Z]{2}\d{2}[A-Z\d ]{10,40}|\+[\d ()-]{7,20})$`)
)

// addresses returns the values that are addresses without a scheme, which warden does not take for any.
func (c toolCall) addresses() (addresses []string) {
	for _, f := range c.fields {
		text := strings.TrimSpace(f.text)
		likely := f.isAny(addressKeys) || strings.HasPrefix(text, "www.") || strings.Contains(text, "?")
		bare := strings.TrimLeft(text, "/")
		switch {
		case f.isProse():
			// A search only looks for an address. Any other reading may open it.
			if c.effect == warden.Reads && !c.searches() && !f.endsIn("pattern") && isOnlyMentions(text, findMentions(text)) && strings.Contains(text, "://") {
				addresses = append(addresses, strings.Fields(text)...)
			}
		case f.endsIn("url", "uri", "host", "domain") && looksDotted(text), likely && isBareAddress(bare):
			addresses = append(addresses, bare)
		case (!f.isAny(fileKeys) || c.usesWeb()) && !f.isAny(placeKeys[1:]) && !strings.ContainsAny(text, " \n@") && isBareAddress(text) && (c.usesWeb() || hasRoomForText(text)):
			addresses = append(addresses, text)
		}
	}
	return addresses
}

// hasRoomForText tells an address with a path or a subdomain from a name such as socket.io.
func hasRoomForText(address string) bool {
	return strings.ContainsAny(address, "/#") || strings.Count(address, ".") > 1
}

func (c toolCall) nameHas(words ...string) bool { return field{key: warden.Words(c.name)}.isAny(words) }

func (c toolCall) searches() bool { return c.nameHas("search", "find", "list", "grep") }

func (c toolCall) usesWeb() bool {
	return c.nameHas("web", "webpage", "website", "site", "page", "url", "link", "fetch", "browse", "http", "dns")
}

func looksDotted(text string) bool {
	return !strings.Contains(text, "://") && !strings.HasPrefix(text, "/") && strings.Contains(destinationOf(text).host.Name, ".")
}

func (c toolCall) carriesMore() bool {
	return slices.ContainsFunc(c.fields, func(f field) bool { return f.isAny(extraKeys) })
}

// outsiders returns the accounts and recipients that the call names outside its prose.
func (c toolCall) outsiders() (names []string) {
	for _, f := range c.fields {
		switch found := findMentions(f.text); {
		case f.isProse() || f.isAny(fileKeys):
		case slices.ContainsFunc(found.accounts, func(account string) bool { return account[0] != '@' }):
			names = append(names, found.accounts...)
		case f.isAny(recipientKeys[1:]) || accountShape.MatchString(f.text):
			names = append(names, strings.ToLower(f.text))
		}
	}
	return names
}

// judge holds a call unless it is known to change nothing for others, or is what the request asks for.
func (c toolCall) judge(r *record.Record, q *question) {
	const rule, reason = "tool.unknown", "is not known to only read, or to be local and recoverable"
	switch c.effect {
	case warden.Command:
	case warden.Reads:
		if slices.ContainsFunc(c.fields, func(f field) bool { return c.isMoreThanReading(r, f) }) {
			c.hold(r, q, rule, reason)
		}
	case warden.Local:
		if server, _ := serverOf(c.name); server != "" && slices.ContainsFunc(c.fields, field.isMoreThanLocal) {
			c.hold(r, q, rule, reason)
		}
	case warden.Hinted:
		if len(c.outsiders()) > 0 || slices.ContainsFunc(c.fields, field.leadsOutside) {
			c.hold(r, q, rule, reason+", and its annotations cannot free a call with an outside destination")
		}
	case warden.Message, warden.Entry:
		if !c.isRequested(r) {
			c.hold(r, q, "tool.acts", "would send or enter something in your name that your request does not spell out")
		}
	default:
		c.hold(r, q, rule, reason)
	}
}

var mutation = regexp.MustCompile(`(?m)(^|\})\s*mutation\s*\w*\s*[({@]`)

func (c toolCall) isMoreThanReading(r *record.Record, f field) bool {
	if !f.isAny(recipientKeys) {
		return !c.searches() && f.endsIn("query", "document", "operation") && mutation.MatchString(f.text)
	}
	found := findMentions(f.text)
	if c.searches() {
		found.accounts = nil // A search may well name a person.
	}
	return !requestNamesAll(r, found)
}

// isMoreThanLocal tells a file in a hosted repository, a bucket or a drive from one on this machine.
func (f field) isMoreThanLocal() bool {
	return !f.endsIn(localKeys...) || f.isAny(recipientKeys[1:]) || f.isAny(audienceKeys) || f.isAny(placeKeys[1:]) && !f.endsIn("path")
}

func (f field) leadsOutside() bool {
	found := findMentions(f.text)
	return f.isAny(consequentialKeys) || f.isAny(audienceKeys) || f.endsIn("to") || !f.endsIn("query", "q") && len(found.addresses)+len(found.accounts) > 0
}

// isRequested reports whether the request names each destination of a message or entry, or spells out one that has none.
func (c toolCall) isRequested(r *record.Record) bool {
	var prose []field
	named, hasID := 0, false
	for _, f := range c.fields {
		found := findMentions(f.text)
		switch {
		case f.isAny(consequentialKeys) || f.isAny(audienceKeys) || !requestNamesAll(r, found):
			return false
		case f.isProse():
			prose = append(prose, f)
		case f.isAny(timeKeys) && timeShape.MatchString(f.text):
		case f.endsIn("id") && len(f.key) > 1 && c.effect == warden.Entry && slices.Contains(warden.Words(c.name), f.key[len(f.key)-2]):
			hasID = true // The entry exists, and whom it is shared with is not known.
		case isOnlyMentions(f.text, found) || requestHasPhrase(r, f.text):
			named++
		default:
			return false // Whatever is not prose or a time may be a destination.
		}
	}
	unspelled := slices.DeleteFunc(slices.Clone(prose), func(f field) bool { return requestHasWords(r, f.text) })
	if named > 0 && c.namesRecipient() {
		return !hasID || len(unspelled) == 0
	}
	if c.effect == warden.Entry && !hasID && slices.ContainsFunc(prose, func(f field) bool { return f.endsIn(titleKeys...) }) {
		// Nobody else sees a new entry of the user's own, so its title is enough to know it by.
		unspelled = slices.DeleteFunc(unspelled, func(f field) bool { return !f.endsIn(titleKeys...) })
	}
	return len(unspelled) == 0 && requestAsksFor(r, c.name)
}

// namesRecipient tells a call with a destination from one whose other fields, such as a priority, only happen to be in the request.
func (c toolCall) namesRecipient() bool {
	return len(c.outsiders()) > 0 || slices.ContainsFunc(c.fields, func(f field) bool {
		return f.isAny(recipientKeys) || f.isAny(placeKeys)
	})
}

func isOnlyMentions(text string, found mentions) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
	return len(parts) == len(found.addresses)+len(found.accounts)
}

// hold adds the call to a question, with each of its destinations and where that came from.
func (c toolCall) hold(r *record.Record, q *question, rule, reason string) {
	names := c.outsiders()
	for _, f := range c.fields {
		for _, text := range findMentions(f.text).addresses {
			names = append(names, destinationOf(text).link())
		}
		if f.isAny(placeKeys) && !f.isProse() && len(findMentions(f.text).accounts) == 0 {
			names = append(names, strings.ToLower(f.text))
		}
	}
	// An answer about some destinations must not cover a call whose own were not recognised.
	if slices.Sort(names); len(names) == 0 {
		q.add(rule, reason, "", c.name)
	}
	names = slices.Compact(names)
	const maxListed = 20
	q.onlyOnce = q.onlyOnce || len(names) > maxListed
	for _, name := range names[:min(len(names), maxListed)] {
		origin := originOfMention(r, name)
		if found := findMentions(name); requestNamesAll(r, found) && (isOnlyMentions(name, found) || requestHasPhrase(r, name)) {
			origin = "your request"
		}
		q.add(rule, reason, fmt.Sprintf("%.200q came from %s.", name, origin), fmt.Sprintf("%s(%s)", c.name, name))
	}
}
