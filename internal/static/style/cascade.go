package style

import (
	"slices"

	"picket/internal/static/css"
)

// cascade computes one style.
type cascade struct {
	environment
	resolver *Resolver
	matches  []match
	style    *Computed
	phase    phase
}

// compute applies matches, which hold no important entries yet, on top of what parent passes down.
func (r *Resolver) compute(matches []match, parent *Computed) *Computed {
	style := r.cascade(matches, parent)
	if frames := r.animated(style); frames != nil {
		style = r.cascade(append(frames, matches...), parent)
	}
	style.blockify(parent)
	style.Contain.Paint = style.Contain.Paint || style.MaySkip
	r.styles++
	style.id = r.styles
	return style
}

func (r *Resolver) cascade(normal []match, parent *Computed) *Computed {
	table := registry()
	style := new(Computed)
	style.Inherited, style.Own = parent.Inherited, table.initial.Own
	style.unsure, style.variables = parent.unsure.without(table.own), parent.variables

	matches := r.sorted[:0]
	matches = append(matches, normal...)
	for _, m := range normal {
		m.block.parse()
		style.NeedsLayout = style.NeedsLayout || m.maybe || m.block.needsLayout
		style.Conditional = style.Conditional || m.maybe || m.origin == animationOrigin
		if m.block.hasImportant() && m.origin != animationOrigin {
			m.important = true
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, byPrecedence)
	r.sorted = matches
	for _, m := range matches {
		if m.block.custom[m.importance()] == nil {
			continue
		}
		if style.variables == parent.variables {
			style.variables = &scope{parent: parent.variables}
		}
		style.variables.declared = append(style.variables.declared, m)
	}

	c := cascade{resolver: r, matches: matches, style: style}
	c.environment = environment{units: r.units, parent: parent, fonts: r.fonts, quirks: r.doc.Quirks}
	for c.phase = schemePhase; c.phase <= mainPhase; c.phase <<= 1 {
		style.FontSize = style.drawnFontSize()
		c.units.Em, c.palette = style.FontSize, css.Palette{Current: style.Color, Dark: style.DarkScheme}
		c.mathDepth = style.MathDepth
		c.run()
	}
	style.Conditional = style.Conditional || style.unsure != longhandSet{}
	return style
}

func (c *cascade) run() {
	for _, m := range c.matches {
		c.base = m.block.base
		declarations := m.block.declarations[m.importance()]
		c.resolver.matcher.Budget -= len(declarations)
		for i := range declarations {
			if d := &declarations[i]; d.property.appliesIn(c.phase) {
				c.declare(d, m.maybe)
			}
		}
	}
}

// declare applies d, and considers each other value that its variables may give it.
func (c *cascade) declare(d *declaration, maybe bool) {
	for guess, guesses := 0, 0; guess <= guesses; guess++ {
		value := variable{values: d.values}
		if d.substitutes {
			s := substitution{Resolver: c.resolver, guess: guess}
			if c.style.variables != c.parent.variables {
				s.owner = c.style.variables
			}
			value = s.substitute(d.values, c.style.variables)
		}
		if guesses = max(guesses, value.guesses); guesses > maxGuesses {
			value.reading, guesses = css.Unknown, 0
		}
		if maybe || guess > 0 {
			c.consider(d, value)
		} else {
			c.apply(d, value)
		}
	}
}

func isWideKeyword(keyword string) bool {
	switch keyword {
	case "inherit", "initial", "unset", "revert", "revert-layer", "revert-rule":
		return true
	}
	return false
}

func (c *cascade) apply(d *declaration, value variable) {
	values, reading := value.values, value.reading
	switch keyword := css.Keyword(values); {
	case reading >= css.Unknown:
	case len(values) == 0:
		reading = css.Invalid
	case isWideKeyword(keyword):
		c.reset(d.property, keyword)
	default:
		reading = c.set(d.property, values)
	}
	switch {
	case reading == css.Invalid && d.substitutes:
		c.reset(d.property, "unset")
	case reading == css.Unknown:
		c.doubt(d.property)
	}
	c.style.NeedsLayout = c.style.NeedsLayout || reading != css.Exact
}

// set gives a property its value. A shorthand sets all its longhands or none.
func (c *cascade) set(p *property, values []css.Value) css.Reading {
	if p.expand == nil {
		return c.setLonghand(p.longhands[0], values)
	}
	parts, reading := p.expand(&c.environment, values)
	if reading >= css.Unknown {
		return reading
	}
	saved := &c.resolver.saved
	*saved = *c.style
	for i, h := range p.longhands {
		switch {
		case len(parts[i]) == 0 && h.phase == c.phase:
			c.take(h, registry().initial)
		case len(parts[i]) == 0:
		case h.phase == c.phase:
			reading = max(reading, c.setLonghand(h, parts[i]))
		default:
			reading = max(reading, h.set(&c.environment, &c.resolver.discarded, parts[i]))
		}
	}
	if reading == css.Invalid {
		*c.style = *saved
	}
	return reading
}

func (c *cascade) setLonghand(h *longhand, values []css.Value) css.Reading {
	reading := h.set(&c.environment, c.style, values)
	if reading < css.Unknown {
		c.style.unsure.put(h, false)
	}
	return reading
}

func (c *cascade) take(h *longhand, from *Computed) {
	h.copy(c.style, from)
	c.style.unsure.put(h, from.unsure.has(h))
}

func (c *cascade) doubt(p *property) {
	for _, h := range p.longhands {
		if h.phase == c.phase {
			c.style.unsure.put(h, true)
		}
	}
}

// reset applies a keyword that every property takes.
func (c *cascade) reset(p *property, keyword string) {
	for _, h := range p.longhands {
		switch {
		case h.phase != c.phase:
		case keyword == "revert":
			c.take(h, c.browserStyle())
		case keyword == "revert-layer" || keyword == "revert-rule":
			c.style.unsure.put(h, true)
		case keyword == "inherit" || keyword == "unset" && h.inherited:
			c.take(h, c.parent)
			c.style.NeedsLayout = c.style.NeedsLayout || !h.inherited && c.parent.NeedsLayout
		case h == registry().byName["color"].longhands[0]:
			c.setLonghand(h, identifier("canvastext"))
		default:
			c.take(h, registry().initial)
		}
	}
}

// browserStyle returns the style that the browser's own sheet gives in this phase.
func (c *cascade) browserStyle() *Computed {
	alone := *c
	alone.style = &Computed{Inherited: c.parent.Inherited, Own: registry().initial.Own, unsure: c.parent.unsure.without(registry().own)}
	alone.matches = slices.DeleteFunc(slices.Clone(c.matches), func(m match) bool { return m.origin != browserOrigin })
	alone.run()
	return alone.style
}
