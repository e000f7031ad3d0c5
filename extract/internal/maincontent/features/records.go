package features

import "picket/extract/internal/passage"

// fewestRecords is how many like siblings make a list of records: posts, products or teasers.
const fewestRecords = 3

func (s *Survey) markRecords() {
	for i := range s.Elements {
		source, e := &s.Elements[i], &s.elements[i]
		e.outerRecord, e.innerRecord = s.elements[source.Parent].outerRecord, s.elements[source.Parent].innerRecord
		if e.twins < fewestRecords || s.count(i) < 2 || s.count(i) == s.count(source.Parent) {
			continue
		}
		e.innerRecord = i
		if e.outerRecord == 0 && 2*s.plain.in(source) < s.plain.all() {
			e.outerRecord = i
		}
	}
}

// families numbers the passages so that those with one key have one number.
type families struct {
	of    []int
	count int
}

func (s *Survey) familiesBy(key func(passage int) Word) families {
	numbers, of := map[Word]int{}, make([]int, len(s.texts))
	for i := range of {
		word := key(i)
		number, known := numbers[word]
		if !known {
			number = len(numbers)
			numbers[word] = number
		}
		of[i] = number
	}
	return families{of, len(numbers)}
}

// sum returns a function that gives the sum of value over a passage's family.
func (f families) sum(value func(passage int) float32) func(passage int) float32 {
	sums := make([]float32, f.count)
	for i, family := range f.of {
		sums[family] += value(i)
	}
	return func(i int) float32 { return sums[f.of[i]] }
}

// addRecords adds what the list of records that a passage is in is like, and its part in its record.
func (s *Survey) addRecords(t *table, recordOf func(*element) int) {
	records := make([]int, len(s.texts))
	for i := range records {
		records[i] = recordOf(&s.elements[s.texts[i].holder])
	}
	lists := s.familiesBy(func(i int) Word { return pairOf(s.elements[records[i]].path, s.elements[records[i]].kind) })
	sum := func(value func(int) float32) func(int) float32 {
		return lists.sum(func(i int) float32 { return value(i) * one(records[i] > 0) })
	}
	count := sum(func(i int) float32 { return one(i == s.Elements[records[i]].First) })
	size, plain, prose, prices, dates := sum(s.size.at), sum(s.plain.at), sum(s.prose.at), sum(s.prices.at), sum(s.dates.at)
	inTitle := sum(func(i int) float32 { return s.texts[i].inTitle * s.texts[i].size })
	var largest float32
	for i := range records {
		largest = max(largest, plain(i))
	}
	t.addAlike(lists.of, func(i int) byte { return amount(count(i)) })
	t.addAlike(lists.of, func(i int) byte { return amount(ratio(size(i), count(i))) })
	t.addAlike(lists.of, func(i int) byte { return share(ratio(plain(i), s.plain.all())) })
	t.addAlike(lists.of, func(i int) byte { return share(ratio(plain(i), largest)) })
	t.addAlike(lists.of, func(i int) byte { return share(ratio(prose(i), s.prose.all())) })
	t.addAlike(lists.of, func(i int) byte { return share(3 * ratio(inTitle(i), size(i))) })
	t.addAlike(lists.of, func(i int) byte { return share(ratio(prices(i), count(i))) })
	t.addAlike(lists.of, func(i int) byte { return share(ratio(dates(i), count(i))) })
	t.add(func(i int) byte { return share(ratio(s.texts[i].size, s.size.in(&s.Elements[records[i]]))) })
	s.addOfGroup(t, records, func(g *passage.Element, _ int) byte { return flag(s.holdsHeadline(g)) })
}

// addLookalikes adds what all the passages of a passage's family are like.
func (s *Survey) addLookalikes(t *table, alike families) {
	count, size := alike.sum(func(int) float32 { return 1 }), alike.sum(s.size.at)
	linked, prose := alike.sum(s.linked.at), alike.sum(s.prose.at)
	t.addAlike(alike.of, func(i int) byte { return amount(count(i)) })
	t.addAlike(alike.of, func(i int) byte { return amount(size(i) / count(i)) })
	t.addAlike(alike.of, func(i int) byte { return share(ratio(linked(i), size(i))) })
	t.addAlike(alike.of, func(i int) byte { return share(ratio(prose(i), size(i))) })
	t.addAlike(alike.of, func(i int) byte { return share(ratio(prose(i), s.prose.all())) })
}
