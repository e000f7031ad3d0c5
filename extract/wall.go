package extract

import (
	"slices"
	"strings"

	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/quarantine"
)

// A wall has little to say. These are sizes in bytes of the text outside links,
// past which a page that mentions one is taken for a page about one.
const (
	longChallenge = 1200
	longSignIn    = 1500
	longTeaser    = 6000
)

var (
	challengePhrases = []string{
		"just a moment", "checking your browser", "checking if the site connection is secure", "attention required",
		"verify you are human", "verify you are a human", "verify that you are human", "verifying you are human",
		"confirm you are human", "confirm you are a human", "prove you are human", "prove you're human", "are you a human",
		"not a robot", "are you a robot", "not a bot", "human verification", "press & hold", "press and hold the button",
		"unusual traffic", "complete the security check", "complete the captcha", "solve the captcha", "solve this captcha",
		"enter the characters you see", "type the characters you see", "enable javascript and cookies to continue",
		"you have been blocked", "pardon our interruption", "ddos protection by", "performing security verification",
	}
	signInPhrases = []string{
		"sign in to continue", "log in to continue", "login to continue", "sign up to continue", "register to continue",
		"subscribe to continue", "to continue reading", "to keep reading", "subscribe to read", "sign in to read", "log in to read",
		"sign in to view", "log in to view", "sign in to see", "log in to see", "login required", "you must be logged in to view",
		"you must be signed in", "you need to sign in", "you need to log in", "for subscribers only", "for paid subscribers",
		"for members only", "available to subscribers", "your free articles", "already a subscriber",
	}
	scriptPhrases = []string{
		"enable javascript", "javascript is required", "javascript is disabled", "requires javascript", "turn on javascript",
	}
)

// wallNote says so if the page stands in front of the one that was asked for.
func wallNote(safe *quarantine.Safe) page.Note {
	var start pageStart
	root := page.Unseal(safe.Tree())
	if start.read(root, false); start.prose > longTeaser || !shape.IsWebPage(root) {
		return ""
	}
	text := foldedPhrase(safe.Title() + " " + start.text.String())
	mentions := func(phrases []string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	switch {
	case start.prose <= longChallenge && mentions(challengePhrases):
		return "This looks like a bot challenge (a captcha or browser check), not the page that was asked for."
	case start.prose <= longSignIn && start.asksPassword:
		return "This looks like a login wall: it asks for a password, and has little else. What is behind it was not read."
	case mentions(signInPhrases):
		return "This looks like a login wall or a paywall, so the content may be missing or cut short."
	case start.prose <= longChallenge && mentions(scriptPhrases):
		return "The page asks for JavaScript, so its content may be missing."
	case strings.TrimSpace(start.text.String()) == "" && len(safe.Withheld()) == 0:
		return "No text is seen on the page."
	}
	return ""
}

// pageStart is the start of a page, as far as a wall could reach.
type pageStart struct {
	text         strings.Builder
	prose        int // bytes outside links
	asksPassword bool
}

func (p *pageStart) read(n *page.Node, inLink bool) {
	p.asksPassword = p.asksPassword || n.Tag == "input" && strings.EqualFold(n.Attr("type"), "password")
	if shape.IsBlock(n) {
		p.text.WriteByte(' ')
	}
	for _, child := range n.Children {
		switch {
		case p.prose > longTeaser:
			return
		case child.Kind == page.Element:
			p.read(child, inLink || child.Tag == "a")
		case child.Kind == page.Text:
			p.text.WriteString(child.Text)
			if !inLink {
				p.prose += len(strings.TrimSpace(child.Text))
			}
		}
	}
}
