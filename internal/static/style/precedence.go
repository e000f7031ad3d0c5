package style

import "cmp"

// origin orders the sources of normal declarations, from weakest to strongest.
type origin uint8

const (
	browserOrigin origin = iota
	attributeOrigin
	innerTreeOrigin // :host and ::slotted
	authorOrigin
	inlineOrigin
	outerTreeOrigin // ::part
	animationOrigin
)

// importantRank orders the same sources for important declarations.
var importantRank = [...]int{outerTreeOrigin: 1, authorOrigin: 2, inlineOrigin: 3, innerTreeOrigin: 4, browserOrigin: 5, animationOrigin: 0}

// match is a block of declarations that applies, or may apply, to an element.
type match struct {
	block       *block
	specificity int
	origin      origin
	maybe       bool
	important   bool // it stands for the block's important declarations
}

func (m match) importance() int {
	if m.important {
		return 1
	}
	return 0
}

func byPrecedence(a, b match) int {
	byOrigin, byLayer := cmp.Compare(a.origin, b.origin), cmp.Compare(a.block.layer.rank, b.block.layer.rank)
	if a.important && b.important {
		byOrigin, byLayer = cmp.Compare(importantRank[a.origin], importantRank[b.origin]), -byLayer
	}
	return cmp.Or(a.importance()-b.importance(), byOrigin, byLayer, a.specificity-b.specificity, cmp.Compare(a.block.order, b.block.order))
}
