package features

import "picket/extract/internal/passage"

// groupsOf returns, for each passage, the ancestors that hold ever more passages.
func (s *Survey) groupsOf(levels int) [][]int {
	groups := make([][]int, levels)
	for level := range groups {
		groups[level] = make([]int, len(s.texts))
		for i := range s.texts {
			switch block := s.Passages[i].Block; {
			case level > 0:
				groups[level][i] = s.elements[groups[level-1][i]].group
			case s.count(block) > 1:
				groups[level][i] = block
			default:
				groups[level][i] = s.elements[block].group
			}
		}
	}
	return groups
}

// addOfGroup adds a feature of each passage's group.
func (s *Survey) addOfGroup(t *table, groups []int, value func(*passage.Element, int) byte) {
	t.addAlike(groups, func(i int) byte { return value(&s.Elements[groups[i]], groups[i]) })
}

func (s *Survey) addGroups(t *table) {
	for _, groups := range s.groupsOf(3) {
		of := func(value func(*passage.Element, int) byte) { s.addOfGroup(t, groups, value) }
		of(func(g *passage.Element, _ int) byte { return amount(s.size.in(g)) })
		of(func(g *passage.Element, _ int) byte { return amount(s.size.in(g) / float32(g.End-g.First)) })
		of(func(g *passage.Element, _ int) byte { return share(s.LinkShare(g.First, g.End)) })
		of(func(_ *passage.Element, id int) byte { return amount(s.elements[id].twins) })
		of(func(g *passage.Element, id int) byte {
			return share(ratio(s.images.between(id, s.elements[id].last+1), float32(g.End-g.First)))
		})
		of(func(g *passage.Element, _ int) byte { return share(2 * ratio(s.prices.in(g), float32(g.End-g.First))) })
		of(func(g *passage.Element, _ int) byte { return share(2 * ratio(s.dates.in(g), float32(g.End-g.First))) })
		of(func(g *passage.Element, _ int) byte {
			return flag(s.texts[g.First].topics&(topicMore|topicComments|topicShare|topicSignup) != 0 && s.texts[g.First].size < proseSize)
		})
		t.add(func(i int) byte { return amount(i - s.Elements[groups[i]].First) })
		t.add(func(i int) byte { return amount(s.Elements[groups[i]].End - 1 - i) })
	}
}

func (s *Survey) addPlace(t *table) {
	t.add(func(i int) byte { return flag(s.elements[s.texts[i].holder].outside) })
	t.add(func(i int) byte { return share(ratio(s.plain[i], s.plain.all())) })
	t.add(func(i int) byte { return amount(s.plain.all() - s.plain[i+1]) })
	t.add(func(i int) byte { return signedAmount(i - s.title) })
	t.add(func(i int) byte { return signedAmount(s.prose[i] - s.prose[s.title]) })
	t.add(func(i int) byte { return amount(s.linked.between(s.title, i)) })
	t.add(func(i int) byte { return share(ratio(s.size[i], s.size.all())) })
	t.add(func(i int) byte { return amount(s.size.all() - s.size[i+1]) })
	shared := s.sharedAncestors(s.titleHolder)
	s.addOfGroup(t, shared, func(g *passage.Element, _ int) byte { return share(ratio(s.prose.in(g), s.prose.all())) })
	s.addOfGroup(t, shared, func(g *passage.Element, _ int) byte { return share(ratio(s.size.in(g), s.size.all())) })
}

// sharedAncestors returns, for each passage, the innermost element that holds both it and the given element.
func (s *Survey) sharedAncestors(other int) []int {
	ofElement := make([]int, len(s.elements))
	for i, source := range s.Elements {
		if ofElement[i] = ofElement[source.Parent]; i <= other && other <= s.elements[i].last {
			ofElement[i] = i
		}
	}
	shared := make([]int, len(s.texts))
	for i := range shared {
		shared[i] = ofElement[s.texts[i].holder]
	}
	return shared
}
