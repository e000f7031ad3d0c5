package style

import (
	"strings"
	"sync"

	"picket/internal/static/css"
)

// phase orders properties so that each is computed after those it depends on.
type phase uint8

const (
	schemePhase phase = 1 << iota // what font sizes and colours refer to
	fontPhase                     // what ems and currentcolor refer to
	mainPhase
)

// longhand is a property that holds one value.
type longhand struct {
	index     int
	phase     phase
	inherited bool
	// mild marks a property that hides nothing at ordinary values, so that a
	// rule which may or may not apply can be passed over.
	mild bool

	// set stores a value in to, unless its reading is Unknown or Invalid.
	set  func(e *environment, to *Computed, values []css.Value) css.Reading
	copy func(to, from *Computed)
}

// property is what a declaration names: a longhand, or a shorthand for several.
type property struct {
	longhands []*longhand
	phases    phase
	// expand gives each longhand its values, nil for the initial one. A longhand has none.
	expand expander
}

type (
	expander      func(e *environment, values []css.Value) ([][]css.Value, css.Reading)
	parser[T any] func(e *environment, values []css.Value) (T, css.Reading)
)

type longhandSet [3]uint64

func (s *longhandSet) put(h *longhand, present bool) {
	if bit := uint64(1) << (h.index % 64); present {
		s[h.index/64] |= bit
	} else {
		s[h.index/64] &^= bit
	}
}

func (s longhandSet) has(h *longhand) bool { return s[h.index/64]&(1<<(h.index%64)) != 0 }

func (s longhandSet) without(other longhandSet) longhandSet {
	return longhandSet{s[0] &^ other[0], s[1] &^ other[1], s[2] &^ other[2]}
}

func (s longhandSet) intersects(other longhandSet) bool { return s.without(other) != s }

// table holds every property that is modelled.
type table struct {
	byName    map[string]*property
	longhands []*longhand
	own       longhandSet
	initial   *Computed
}

var (
	registryOnce sync.Once
	registered   table
)

func registry() *table {
	registryOnce.Do(func() {
		t := &registered
		t.byName, t.initial = map[string]*property{}, initialStyle()
		for _, define := range []func(*table){
			defineFont, defineText, defineBox, defineSides, defineFlex, defineGrid,
			defineBackground, defineEffects, defineTransforms, defineStacking, defineAnimation, defineUnmodelled,
			defineVocabularies,
		} {
			define(t)
		}
		all := &property{phases: schemePhase | fontPhase | mainPhase, expand: noValues}
		for _, h := range t.longhands {
			t.own.put(h, !h.inherited)
			if h != t.byName["direction"].longhands[0] {
				all.longhands = append(all.longhands, h)
			}
		}
		t.byName["all"] = all
	})
	return &registered
}

func noValues(_ *environment, values []css.Value) ([][]css.Value, css.Reading) {
	return nil, css.Unread(values...)
}

// define registers a longhand under each of the names, which are separated by spaces.
func define[T any](t *table, names string, field func(*Computed) *T, parse parser[T]) *longhand {
	return t.add(names, &longhand{
		copy: func(to, from *Computed) { *field(to) = *field(from) },
		set: func(e *environment, to *Computed, values []css.Value) css.Reading {
			value, reading := parse(e, values)
			if reading < css.Unknown {
				*field(to) = value
			}
			return reading
		},
	})
}

// watch registers a longhand of which only the reading matters.
func (t *table) watch(names string, read func(*environment, []css.Value) css.Reading) *longhand {
	return t.add(names, &longhand{
		copy: func(_, _ *Computed) {},
		set:  func(e *environment, _ *Computed, values []css.Value) css.Reading { return read(e, values) },
	})
}

func (t *table) add(names string, h *longhand) *longhand {
	h.index, h.phase = len(t.longhands), mainPhase
	t.longhands = append(t.longhands, h)
	for name := range strings.FieldsSeq(names) {
		t.byName[name] = &property{longhands: []*longhand{h}}
	}
	return h
}

func (h *longhand) inherit() *longhand { h.inherited = true; return h }

func (h *longhand) tolerate() *longhand { h.mild = true; return h }

func (h *longhand) during(p phase) *longhand { h.phase = p; return h }

func (t *table) shorthand(names, parts string, expand expander) {
	p := &property{expand: expand}
	for part := range strings.FieldsSeq(parts) {
		h := t.byName[part].longhands[0]
		p.longhands, p.phases = append(p.longhands, h), p.phases|h.phase
	}
	for name := range strings.FieldsSeq(names) {
		t.byName[name] = p
	}
}

func (p *property) appliesIn(current phase) bool {
	return p.phases&current != 0 || p.longhands[0].phase == current
}

// keywords parses one keyword. Those named in rough need layout to prove.
func keywords[T any](meanings map[string]T, rough string) parser[T] {
	return func(_ *environment, values []css.Value) (T, css.Reading) {
		keyword := css.Keyword(values)
		meaning, known := meanings[keyword]
		switch {
		case !known:
			return meaning, css.Unread(values...)
		case css.Among(rough, keyword):
			return meaning, css.Rough
		}
		return meaning, css.Exact
	}
}

// single lifts a parser of one value to a parser of a declaration.
func single[T any](parse func(*environment, css.Value) (T, css.Reading)) parser[T] {
	return func(e *environment, values []css.Value) (T, css.Reading) {
		if len(values) != 1 {
			var zero T
			return zero, css.Invalid
		}
		return parse(e, values[0])
	}
}

// exactIf is Exact for a plain value and Rough for any other.
func exactIf(plain bool) css.Reading {
	if plain {
		return css.Exact
	}
	return css.Rough
}

// knownIf is Rough for a value that is understood and Unknown for any other.
func knownIf(understood bool) css.Reading {
	if understood {
		return css.Rough
	}
	return css.Unknown
}

// appendLayer adds one layer of a shorthand to each longhand's list.
func appendLayer(parts, layer [][]css.Value) {
	for part, own := range layer {
		if parts[part] != nil && own != nil {
			parts[part] = append(parts[part], css.Value{Text: ","})
		}
		parts[part] = append(parts[part], own...)
	}
}

func identifier(name string) []css.Value { return []css.Value{{Kind: css.Ident, Text: name}} }
