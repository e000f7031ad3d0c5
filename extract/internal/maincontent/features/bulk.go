package features

import (
	"slices"

	"picket/extract/internal/passage"
)

// addBulk adds how each passage lies towards the bulk of the prose.
func (s *Survey) addBulk(t *table) {
	density := func(g *passage.Element, _ int) byte { return share(ratio(s.prose.in(g), s.size.in(g))) }
	portion := func(g *passage.Element, _ int) byte { return share(ratio(s.prose.in(g), s.prose.all())) }
	t.add(func(i int) byte { return amount(1000 * ratio(s.prose[i], s.prose.all())) })
	t.add(func(i int) byte { return amount(1000 * ratio(s.prose.all()-s.prose[i+1], s.prose.all())) })
	for _, groups := range s.groupsOf(4) {
		s.addOfGroup(t, groups, density)
		s.addOfGroup(t, groups, portion)
	}

	for _, core := range []int{s.densestElement(), s.richestParent()} {
		shared, bounds := s.sharedAncestors(core), &s.Elements[core]
		t.add(func(i int) byte { return amount(s.elements[core].depth - s.elements[shared[i]].depth) })
		t.add(func(i int) byte { return amount(s.elements[s.Passages[i].Block].depth - s.elements[shared[i]].depth) })
		t.add(func(i int) byte {
			return signedAmount(s.Size(bounds.End, i+1)*one(i >= bounds.End) - s.Size(i, bounds.First)*one(i < bounds.First))
		})
		s.addOfGroup(t, shared, density)
		branches := s.branchesFrom(core)
		s.addOfGroup(t, branches, density)
		s.addOfGroup(t, branches, portion)
		s.addOfGroup(t, branches, func(g *passage.Element, _ int) byte { return share(s.LinkShare(g.First, g.End)) })
		t.addConstant(portion(bounds, core))
	}
}

// densestElement returns the element that holds the most prose and the least else, by F1.
func (s *Survey) densestElement() int {
	best, bestScore := 0, float32(0)
	for i := range s.Elements {
		source := &s.Elements[i]
		if score := ratio(s.prose.in(source), s.size.in(source)+s.prose.all()); score > 0 && score >= bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// richestParent returns the element with the most prose directly in it, or one level further in.
func (s *Survey) richestParent() int {
	scores := make([]float32, len(s.elements))
	groups := s.groupsOf(2)
	for i := range s.texts {
		scores[groups[0][i]] += s.prose.at(i)
		scores[groups[1][i]] += s.prose.at(i) / 2
	}
	return slices.Index(scores, slices.Max(scores))
}

// branchesFrom returns, for each passage, the outermost element that holds it but not the given element.
func (s *Survey) branchesFrom(other int) []int {
	holdsOther := func(i int) bool { return i <= other && other <= s.elements[i].last }
	ofElement := make([]int, len(s.elements))
	for i, source := range s.Elements {
		if ofElement[i] = ofElement[source.Parent]; holdsOther(source.Parent) {
			ofElement[i] = i
		}
	}
	branches := make([]int, len(s.texts))
	for i := range branches {
		branches[i] = ofElement[s.texts[i].holder]
	}
	return branches
}
