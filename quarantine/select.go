package quarantine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"picket/internal/page"
)

// A match cannot be interrupted within one element, so its cost there is bounded beforehand.
const (
	maxSelectorLength  = 2000
	maxStepsPerElement = 1e10
)

var errCostlySelector = errors.New("the selector would take too long on this page; use fewer parts, or > between them")

// The standard forms that cascadia spells in its own way.
var (
	hasChild   = regexp.MustCompile(`:has\(\s*>\s*([^\s>+~,()]+)\s*\)`)
	matchesAny = regexp.MustCompile(`:(?:is|where)\(([^()]*)\)`)
)

// Selector is a parsed CSS selector.
type Selector struct{ group cascadia.SelectorGroup }

// ParseSelector parses a list of CSS selectors.
func ParseSelector(text string) (Selector, error) {
	if len(text) > maxSelectorLength {
		return Selector{}, fmt.Errorf("the selector is over %d characters long", maxSelectorLength)
	}
	text = matchesAny.ReplaceAllString(hasChild.ReplaceAllString(text, ":haschild($1)"), ":not(:not($1))")
	group, err := cascadia.ParseGroup(text)
	if err != nil {
		return Selector{}, fmt.Errorf("the selector is not valid or not supported CSS: %w", err)
	}
	return Selector{group}, nil
}

// Select returns the page with the matching elements marked Selected. The selector sees only what is
// screened and redacted, or an agent could spell out unseen text and secrets by which selectors match.
func (s *Safe) Select(ctx context.Context, selector Selector) (*Safe, error) {
	m := mirror{options: s.options, sources: map[*html.Node]*page.Node{}, redacted: map[string]string{}}
	document := &html.Node{Type: html.DocumentNode}
	m.add(document, s.root, 1)
	if m.worstSteps(selector) > maxStepsPerElement {
		return nil, errCostlySelector
	}
	matches := map[*page.Node]bool{}
	matcher := cascadia.Selector(func(n *html.Node) bool { return ctx.Err() == nil && selector.group.Match(n) })
	for _, n := range goquery.NewDocumentFromNode(document).FindMatcher(matcher).Nodes {
		matches[m.sources[n]] = true
	}
	selected := *s
	selected.root = marked(s.root, matches)
	return &selected, ctx.Err()
}

// marked returns the tree with the outermost matches marked. Subtrees without one are shared.
func marked(root *page.Node, matches map[*page.Node]bool) *page.Node {
	mark := func(n *page.Node) *page.Node {
		if !matches[n] {
			return n
		}
		copied := *n
		copied.Selected = true
		return &copied
	}
	if matches[root] {
		return mark(root)
	}
	return rewritten(root, mark)
}

// mirror copies a screened tree into the nodes that cascadia matches.
type mirror struct {
	options         Options
	sources         map[*html.Node]*page.Node
	redacted        map[string]string // attribute values, which repeat
	deepest, widest int
}

func (m *mirror) add(parent *html.Node, n *page.Node, depth int) {
	if n.Kind != page.Element {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: n.Text})
		return
	}
	element := &html.Node{Type: html.ElementNode, Data: m.redact(n.Tag), DataAtom: atom.Lookup([]byte(n.Tag))}
	for _, attr := range n.Attrs {
		// A field's value is not screened, and may be a password.
		if attr.Name != "value" && slices.Contains(page.KeptAttrs, attr.Name) {
			element.Attr = append(element.Attr, html.Attribute{Key: attr.Name, Val: m.redact(attr.Value)})
		}
	}
	parent.AppendChild(element)
	m.sources[element] = n
	m.deepest, m.widest = max(m.deepest, depth), max(m.widest, len(n.Children))
	for _, child := range n.Children {
		m.add(element, child, depth+1)
	}
}

func (m *mirror) redact(value string) string {
	redacted, known := m.redacted[value]
	if !known {
		redacted = m.options.redacted(value)
		m.redacted[value] = redacted
	}
	return redacted
}

// worstSteps bounds the work of matching one element. cascadia backtracks: it tries every choice of
// ancestors for descendant combinators and of siblings for ~, and :has and :contains search a subtree.
func (m *mirror) worstSteps(selector Selector) float64 {
	worst := 0.0
	for _, one := range selector.group {
		text := one.String() // which puts a space on both sides of each combinator
		steps := math.Pow(float64(m.widest), float64(strings.Count(text, " ~ ")+strings.Count(text, ":haschild")))
		for i := range strings.Count(text, "   ") + strings.Count(text, ":has(") {
			steps *= max(1, float64(m.deepest-i)/float64(i+1))
		}
		if strings.Contains(text, ":has(") || strings.Contains(text, ":contains") || strings.Contains(text, ":matches") {
			steps *= float64(len(m.sources))
		}
		worst = max(worst, steps)
	}
	return worst
}
