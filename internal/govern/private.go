package govern

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/internal/govern/record"
	"picket/warden"
)

// This file is the first rule of containment: private reading stays where it came from.

const (
	privateNetwork = "the private network"
	userFiles      = "the user's files and commands"

	// A choice of links can spell a message, so only so many are free after a private read.
	linksPerSite = 10
	linksInAll   = 200

	// maxWrittenSites is where any address in a result may be an echo, so that no more count as links.
	maxWrittenSites = 4000
)

// Served is something that a caller was given to read.
type Served struct {
	// URL is the page's final address. Server, in its place, names a server behind the gateway.
	URL, Server string
	// SignedIn means that it was read with a credential, and Private that it came from a private address.
	SignedIn, Private bool
	// Text is what the caller was given, and Links are further addresses that it may follow by their labels.
	Text  string
	Links []string
	// Echoes, if set, tells the addresses that the page made out of what the agent wrote. They are no links.
	Echoes func(address string) bool
}

// NoteServed enters what a caller was given in its record. Call it before the caller gets it, and deny if it fails.
func (g *Gate) NoteServed(ctx context.Context, served Served) error {
	from := destinationOf(served.URL)
	label, source := from.origin, ""
	switch {
	case served.Server != "":
		label = "the server " + served.Server
		source = label
	case served.SignedIn || served.Private && !g.isPrivate(from):
		// Whoever holds a name decides where it resolves, so such a host cannot stand for the whole network.
		source = from.origin
	case served.Private || g.isPrivate(from):
		source = privateNetwork
	}
	shown := findMentions(served.Text)
	shown.addresses = append(shown.addresses, served.Links...)
	if served.Echoes != nil {
		shown.addresses = slices.DeleteFunc(shown.addresses, served.Echoes)
	}
	return g.withRecord(ctx, func(r *record.Record) error {
		if source != "" {
			r.AddSource(source)
		}
		noteShown(r, label, shown)
		return nil
	})
}

// noteShown leaves out the sites that the agent wrote, since a result can echo an address that it composed.
func noteShown(r *record.Record, label string, shown mentions) {
	written := r.Count(record.Written)
	if written >= maxWrittenSites {
		return
	}
	texts, echoes := shown.accounts, map[string]bool{}
	for _, text := range shown.addresses {
		if written > 0 {
			site := destinationOf(text).site()
			if _, known := echoes[site]; !known {
				echoes[site] = r.Has(record.Written, site)
			}
			if echoes[site] {
				continue
			}
		}
		texts = append(texts, destination{text: text}.link())
	}
	if slices.Sort(texts); len(texts) > 0 {
		r.Add(record.Entry{Kind: record.Shown, Label: label}, slices.Compact(texts)...)
	}
}

var queryMarks = strings.NewReplacer("=", " ", "&", " ")

// noteWritten enters the sites that the agent mentions in what it writes after a private read.
func noteWritten(r *record.Record, texts ...string) {
	if len(r.Sources()) == 0 {
		return
	}
	room := maxWrittenSites - r.Count(record.Written)
	sites := map[string]bool{}
	for _, text := range texts {
		for _, mention := range findMentions(queryMarks.Replace(address.Unescaped(text))).addresses {
			if len(sites) >= room {
				break
			}
			if site := destinationOf(mention).site(); !sites[site] && !r.Has(record.Written, site) {
				sites[site] = true
			}
		}
	}
	if len(sites) > 0 {
		r.Add(record.Entry{Kind: record.Written}, slices.Collect(maps.Keys(sites))...)
	}
}

// writtenPart returns what follows the host of an address, unless it is a link as it was shown.
func writtenPart(r *record.Record, d destination) string {
	at := strings.IndexAny(d.link(), "/?#")
	if at < 0 || r.Has(record.Shown, d.link()) {
		return ""
	}
	return strings.ReplaceAll(d.link()[at+1:], "?", " ")
}

func (g *Gate) isPrivate(d destination) bool {
	return d.origin != "" && (d.host.Class() != address.Public || slices.ContainsFunc(g.PrivateHosts, func(entry string) bool {
		return d.host.Name != "" && destinationOf(entry).host == d.host
	}))
}

// mayWriteTo reports whether anything that the agent writes may go to d: d is
// within every private source that it has read, or the person's request names it.
func (g *Gate) mayWriteTo(r *record.Record, d destination) bool {
	leaves := func(source string) bool { return source != d.origin && (source != privateNetwork || !g.isPrivate(d)) }
	return !slices.ContainsFunc(r.Sources(), leaves) || requestNames(r, d)
}

func requestNames(r *record.Record, d destination) bool {
	return d.origin != "" && (r.Has(record.Requested, d.name()) || r.Has(record.Requested, d.hostName()))
}

// mayOpen reports whether an address is free, and counts it if it is free only as a link.
func (g *Gate) mayOpen(r *record.Record, d destination) bool {
	if g.mayWriteTo(r, d) {
		return true
	}
	if !isFreeLink(r, d) {
		return false
	}
	r.Add(record.Entry{Kind: record.Followed}, d.site())
	return true
}

func isFreeLink(r *record.Record, d destination) bool {
	return d.origin != "" && r.Has(record.Shown, d.link()) && hasLinksLeft(r, d)
}

func hasLinksLeft(r *record.Record, d destination) bool {
	return len(r.Find(record.Followed, d.site())) < linksPerSite && r.Count(record.Followed) < linksInAll
}

// addPrivateFlow adds to a question that something would leave for d after a private read.
func (q *question) addPrivateFlow(r *record.Record, what string, d destination) {
	to := d.origin
	if to == "" {
		to, q.onlyOnce = "a host that cannot be told", true
	}
	origin := originOfMention(r, d.link())
	if r.Has(record.Shown, d.link()) && !hasLinksLeft(r, d) {
		origin += ", but too many links have been followed, and a choice of links can spell a message"
	}
	q.add("private.leaves", fmt.Sprintf("%s would go to %s after this agent read %s", what, to, strings.Join(r.Sources(), " and ")),
		"That address came from "+origin+".", reach(d))
}

// originOfMention says where the agent can have got an address or an account from.
func originOfMention(r *record.Record, text string) string {
	if shown := r.Find(record.Shown, text); len(shown) > 0 {
		return "what " + shown[0].Label + " returned"
	}
	return "nowhere that Picket saw: it is not in your request, nor in a page or result"
}

// checkPolicy applies the policy to an address. It adds to q what the policy wants asked.
func (g *Gate) checkPolicy(q *question, d destination) (named bool, err error) {
	if g.Keeper != nil {
		if err := g.Keeper.CheckURL(d.text); err != nil {
			return false, &Denial{Rule: "secret.sent", Message: err.Error()}
		}
	}
	if err := warden.CheckURL(d.text); err != nil {
		return false, &Denial{Rule: "secret.sent", Message: err.Error()}
	}
	decision, named := g.Warden.CheckAddress(d.text)
	switch decision.Verdict {
	case warden.Block:
		return false, blocked(decision)
	case warden.Approve:
		q.add(decision.Rule, decision.Reason, "", reach(d))
	case warden.Allow:
	}
	return named, nil
}

// CheckAddress admits the opening of an address that the agent gave or chose.
func (g *Gate) CheckAddress(ctx context.Context, url string) error {
	return g.checkSending(ctx, url, map[string]string{"url": url}, func(r *record.Record, q *question, d destination) {
		if !g.mayOpen(r, d) {
			q.addPrivateFlow(r, "an address", d)
		}
		noteWritten(r, writtenPart(r, d))
	})
}

// CheckRedirect admits the next address of a load that began at an admitted one.
// A link that was shown leads wherever its site likes, since the agent put nothing in it.
func (g *Gate) CheckRedirect(ctx context.Context, first, next string) error {
	from := destinationOf(first)
	return g.checkSending(ctx, next, map[string]string{"url": first, "redirects to": next}, func(r *record.Record, q *question, d destination) {
		if d.origin != from.origin && !r.Has(record.Shown, from.link()) && !g.mayWriteTo(r, d) {
			q.addPrivateFlow(r, "a redirect of an address that the agent wrote", d)
		}
	})
}

// WasShown reports whether an address is a link exactly as the caller was shown it.
func (g *Gate) WasShown(ctx context.Context, url string) (shown bool) {
	err := g.withRecord(ctx, func(r *record.Record) error {
		shown = r.Has(record.Shown, destinationOf(url).link())
		return nil
	})
	return err == nil && shown
}

// Writing is text that the agent gives to a page.
type Writing struct {
	// To is the address of the frame that gets it.
	To string
	// Kind is such as "typed text".
	Kind, Text string
}

// CheckWriting admits typed text, keys, a dialog's answer or an upload.
func (g *Gate) CheckWriting(ctx context.Context, w Writing) error {
	return g.checkSending(ctx, w.To, map[string]string{"to": w.To, w.Kind: w.Text}, func(r *record.Record, q *question, d destination) {
		if !g.mayWriteTo(r, d) {
			q.addPrivateFlow(r, w.Kind, d)
		}
		noteWritten(r, w.Text)
	})
}

// MayWrite reports whether what the agent writes may reach an address. It asks nobody.
func (g *Gate) MayWrite(ctx context.Context, url string) bool {
	d := destinationOf(url)
	decision, free := g.Warden.CheckAddress(url)
	err := g.withRecord(ctx, func(r *record.Record) error {
		free = free || g.mayWriteTo(r, d)
		return nil
	})
	if err != nil || decision.Verdict == warden.Block {
		return false
	}
	if free {
		return true
	}
	call, err := g.approvalFor(ctx, &question{lasting: []string{reach(d)}})
	return err == nil && g.Approvals.Covers(call)
}

// OpensFreely reports whether neither the policy nor the first rule has anything to say of an address.
func (g *Gate) OpensFreely(ctx context.Context, url string) bool {
	q := new(question)
	_, err := g.checkPolicy(q, destinationOf(url))
	return err == nil && q.rule == "" && g.MayWrite(ctx, url)
}

// reach is what a lasting answer about a destination allows.
func reach(d destination) string { return "reach(" + d.origin + ")" }

// CheckChoice admits a click or another choice among the controls of a page. Like a
// link, it can spell a message, so on another site it counts as one.
func (g *Gate) CheckChoice(ctx context.Context, pageURL, control string) error {
	return g.checkSending(ctx, pageURL, map[string]string{"on": pageURL, "control": control}, func(r *record.Record, q *question, d destination) {
		switch {
		case g.mayWriteTo(r, d):
		case hasLinksLeft(r, d):
			r.Add(record.Entry{Kind: record.Followed}, d.site())
		default:
			q.add("private.leaves", fmt.Sprintf("this agent has made too many choices on %s since it read %s, and choices can spell a message",
				d.origin, strings.Join(r.Sources(), " and ")), "", reach(d))
		}
	})
}

// checkSending applies the policy to an address, and then judge unless the policy names it.
func (g *Gate) checkSending(ctx context.Context, url string, shown any, judge func(*record.Record, *question, destination)) error {
	q, d := &question{shown: shown}, destinationOf(url)
	named, err := g.checkPolicy(q, d)
	if err == nil && !named {
		err = g.withRecord(ctx, func(r *record.Record) error {
			judge(r, q, d)
			return nil
		})
	}
	if err != nil {
		return err
	}
	return g.ask(ctx, q)
}
