package style

import (
	"net/url"
	"slices"
	"strings"

	"picket/internal/static/css"
	"picket/internal/static/selector"
)

// maxRuleDepth bounds the nesting of rules and imports.
const maxRuleDepth = 16

// sheet reads the rules of a style sheet, or of a rule inside one, into an index.
type sheet struct {
	*Resolver
	index    *index
	base     *url.URL
	layer    *layer
	truth    css.Truth // of the conditions round it
	selector selector.Context
	depth    int

	importing []string // the addresses of the sheets that led here
}

func (s sheet) read(text string) {
	if s.truth == css.No {
		return
	}
	if s.depth++; s.depth > maxRuleDepth {
		s.matcher.Budget = -1
	}
	if s.matcher.Budget -= len(text) / 8; s.Exhausted() {
		return
	}
	if s.selector.Parent != nil {
		s.readNested(text)
		return
	}
	importsAllowed := true
	for item := range css.Rules(text) {
		if item.At == "import" && importsAllowed && !item.HasBody {
			s.importSheet(css.Parse(item.Prelude))
			continue
		}
		if item.At == "namespace" && len(css.Parse(item.Prelude)) == 1 && !strings.Contains(item.Prelude, "/1999/xhtml") {
			s.truth = css.Maybe // the default namespace is another than HTML's
		}
		importsAllowed = importsAllowed && !item.HasBody
		s.rule(item)
	}
}

// readNested reads the body of a style rule that holds other rules.
func (s sheet) readNested(text string) {
	var declarations []string
	flush := func() {
		if len(declarations) > 0 {
			s.addRule(s.selector.Parent, strings.Join(declarations, ";"))
			declarations = nil
		}
	}
	for item := range css.Contents(text) {
		if item.HasBody {
			flush()
			s.rule(item)
		} else if item.At == "" {
			declarations = append(declarations, item.Prelude)
		}
	}
	flush()
}

func (s sheet) rule(item css.Item) {
	switch {
	case item.At != "":
		s.atRule(item, css.Parse(item.Prelude))
	case !item.HasBody || !item.Nests && s.doc != nil && !selector.MayMatch(item.Prelude, s.doc):
	case item.Nests:
		if s.selector.Parent = s.selector.Parse(css.Parse(item.Prelude)); s.selector.Parent != nil {
			s.read(item.Body)
		}
	default:
		s.addRule(s.selector.Parse(css.Parse(item.Prelude)), item.Body)
	}
}

func (s sheet) addRule(selectors []*selector.Selector, declarations string) {
	b := s.newBlock(declarations, s.base, s.layer)
	s.matcher.Budget -= len(selectors)
	for _, one := range selectors {
		s.Irregular = s.Irregular || one.Pseudo == "marker" && strings.Contains(css.Lower(declarations), "content")
		s.index.add(rule{one, b, s.truth == css.Maybe})
	}
}

func (r *Resolver) newBlock(text string, base *url.URL, in *layer) *block {
	r.blocks++
	return &block{text: text, base: base, layer: in, order: r.blocks}
}

func (s sheet) atRule(item css.Item, prelude []css.Value) {
	switch item.At {
	case "media":
		s.truth = min(s.truth, s.units.Window.Matches(prelude))
	case "supports":
		s.truth = min(s.truth, css.Condition(prelude, s.supports))
	case "layer":
		names := css.Split(prelude, ",")
		if item.HasBody && len(names) > 1 || len(prelude) > 0 && slices.ContainsFunc(names, isBadLayerName) {
			return
		}
		outer := s.layer
		for _, name := range names {
			s.layer = outer.open(name)
		}
	case "scope":
		s.truth = css.Maybe
		s.readScope(item, prelude)
		return
	case "container", "starting-style":
		s.truth = css.Maybe
	default:
		s.definition(item, prelude)
		return
	}
	s.read(item.Body)
}

func isBadLayerName(name []css.Value) bool {
	return slices.ContainsFunc(css.Split(name, "."), func(part []css.Value) bool { return css.Keyword(part) == "" })
}

// readScope reads a @scope rule as rules nested in its root, with no lower limit.
func (s sheet) readScope(item css.Item, prelude []css.Value) {
	root := css.Parse("*, :host")
	if len(prelude) > 0 && prelude[0].Kind == css.Brackets {
		root = prelude[0].Args
	}
	if s.selector.Parent = s.selector.Parse(root); s.selector.Parent != nil {
		s.selector.Scoped = true
		s.read(item.Body)
	}
}

// definition reads an at-rule that names something for other rules to use.
func (s sheet) definition(item css.Item, prelude []css.Value) {
	switch {
	case item.At == "font-face":
		s.fontFace(descriptors(item.Body))
	case item.At == "namespace" || item.At == "counter-style":
		s.Irregular = true
	case len(prelude) != 1:
	case item.At == "keyframes" || item.At == "-webkit-keyframes":
		s.addKeyframes(prelude[0].Text, item.Body)
	case item.At == "property":
		s.register(prelude[0].Text, descriptors(item.Body))
	}
}

func descriptors(body string) map[string][]css.Value {
	values := map[string][]css.Value{}
	for _, d := range css.Declarations(body) {
		values[d.Name] = d.Values
	}
	return values
}

func (s sheet) fontFace(face map[string][]css.Value) {
	name, ok := familyName(face["font-family"])
	if !ok {
		return
	}
	embedded := css.Contains(face["src"], func(v css.Value) bool { return v.Kind == css.URL && (IsData(v.Text) || s.isDistrusted(v.Text)) })
	distorted := false
	for _, metric := range []string{"size-adjust", "ascent-override", "descent-override", "line-gap-override"} {
		distorted = distorted || css.Contains(face[metric], func(v css.Value) bool {
			return v.Kind == css.Function || v.Number > 200 || metric == "size-adjust" && v.Number < 70
		})
	}
	fetched := s.fetch != nil && css.Contains(face["src"], func(v css.Value) bool { return v.Kind == css.URL })
	icons := fetched && (strings.Contains(name, "icon") || strings.Contains(name, "symbol"))
	s.fonts[name] = s.fonts[name] || embedded || distorted || icons
	s.LinksFonts = s.LinksFonts || fetched
}

func (s sheet) isDistrusted(font string) bool {
	target, err := s.base.Parse(CleanAddress(font))
	return s.distrustsFont != nil && err == nil && s.distrustsFont(target.String())
}

func (s sheet) addKeyframes(name, body string) {
	frames := keyframes{truth: s.truth}
	for frame := range css.Rules(body) {
		b := s.newBlock(frame.Body, s.base, &unlayered)
		frames.all = append(frames.all, b)
		if slices.ContainsFunc(css.Parse(frame.Prelude), func(v css.Value) bool {
			return v.Keyword() == "to" || v.Kind == css.Percentage && v.Number == 100
		}) {
			frames.last = append(frames.last, b)
		}
	}
	// The last definition wins, unless a condition, a layer or another tree has a say.
	earlier := s.keyframes[name]
	if s.truth == css.Yes && s.layer == &s.index.layers && len(s.doc.Shadows) == 0 {
		earlier = nil
	} else if earlier != nil {
		frames.truth = css.Maybe
	}
	s.keyframes[name] = append(earlier, frames)
}

func (s sheet) register(name string, rule map[string][]css.Value) {
	syntax, inherits := rule["syntax"], css.Keyword(rule["inherits"])
	if len(syntax) != 1 || syntax[0].Kind != css.String || !css.Among("true false", inherits) {
		return
	}
	r := registration{syntax: strings.TrimSpace(syntax[0].Text), inherits: inherits == "true", initial: rule["initial-value"]}
	r.maybe = s.truth == css.Maybe || !r.accepts(r.initial)
	s.registrations[name], s.Irregular = r, true
}

// supports answers one test of a @supports rule.
func (s sheet) supports(test css.Value) css.Truth {
	d, isDeclaration := css.ParseDeclaration(test.Args)
	p := registry().byName[d.Name]
	switch {
	case test.Kind != css.Brackets || !isDeclaration:
		return css.Maybe
	case css.IsForeign(d.Name) || css.Among("-webkit-touch-callout -webkit-hyphens -webkit-backdrop-filter -webkit-overflow-scrolling", d.Name):
		return css.No
	case css.IsCustom(d.Name) || p != nil && css.Contains(d.Values, isVariable):
		return css.Yes
	case p == nil || !css.Among(strictlyParsed, d.Name):
		return css.Maybe
	}
	c := cascade{resolver: s.Resolver, style: &Computed{}}
	c.environment = environment{units: s.units, parent: registry().initial, base: s.base}
	return [...]css.Truth{css.Exact: css.Yes, css.Rough: css.Yes, css.Unknown: css.Maybe, css.Invalid: css.No}[c.set(p, d.Values)]
}

// strictlyParsed lists the properties whose parsers accept nothing that a browser rejects.
const strictlyParsed = "display position color background-color overflow width height min-height max-width" +
	" margin padding inset top opacity visibility content-visibility font-size transform"

func (s sheet) importSheet(prelude []css.Value) {
	if len(prelude) == 0 || prelude[0].Kind != css.URL && prelude[0].Kind != css.String {
		return
	}
	address, rest := prelude[0].Text, prelude[1:]
	if len(rest) > 0 && css.Lower(rest[0].Text) == "layer" {
		s.layer, rest = s.layer.open(rest[0].Args), rest[1:]
	}
	if len(rest) > 0 && rest[0].Kind == css.Function && rest[0].Text == "supports" {
		condition := []css.Value{{Kind: css.Brackets, Text: "(", Args: rest[0].Args}}
		s.truth, rest = min(s.truth, css.Condition(condition, s.supports)), rest[1:]
	}
	s.truth = min(s.truth, s.units.Window.Matches(rest))
	s.link(address)
}
