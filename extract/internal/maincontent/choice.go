package maincontent

import (
	"picket/extract/internal/maincontent/features"
	"picket/extract/internal/passage"
)

const (
	// frame is what goes round every page of a site, and also round parts of an article.
	frame = features.HeaderTag | features.Header | features.FooterTag | features.Footer |
		features.AsideTag | features.Sidebar | features.Menu
	promotions   = features.Related | features.Share | features.Advert | features.Signup
	surroundings = frame | promotions | features.NavTag | features.Breadcrumb | features.Consent
	// busy are the signs of a page that has more on it than a document and its navigation.
	busy = promotions | features.Comment | features.Product | features.Review | features.Thread |
		features.Popup | features.Filter | features.Byline
)

// choice is a choice of passages that rules improve.
type choice struct {
	*features.Survey
	opinions []float32
	kept     []bool
	// around is, for each passage, the cues of its ancestors that can be believed.
	around []features.Cues
	// main is the element that the page marks as its content, if the model agrees, and else the root.
	main *passage.Element
}

func newChoice(survey *features.Survey, opinions []float32) *choice {
	c := &choice{Survey: survey, opinions: opinions, kept: likeliest(survey, opinions), main: &survey.Elements[0]}
	keptIn := c.keptSizes()
	cues, inContent := make([]features.Cues, len(c.Elements)), make([]bool, len(c.Elements))
	for i := range c.Elements {
		e, own := &c.Elements[i], c.CuesOf(i)
		hasHeadline := e.First <= c.Headline() && c.Headline() < e.End
		hasMost := 2*keptIn(e) > keptIn(&c.Elements[0])
		if own&features.MainTag != 0 && (hasMost || hasHeadline) {
			c.main = e
		}
		inContent[i] = inContent[e.Parent] || own&(features.MainTag|features.ArticleTag) != 0
		switch {
		case hasMost && hasHeadline, own&features.MainTag != 0:
			own = 0 // a wrapper, whatever it is called
		case inContent[i] && (c.LinkShare(e.First, e.End) < 0.5 || e.End-e.First == 1 || own&features.Reference != 0):
			own &^= frame
		}
		if hasMost {
			own &^= promotions | features.Caption
		}
		cues[i] = cues[e.Parent] | own
	}
	c.around = make([]features.Cues, len(c.kept))
	for i := range c.around {
		c.around[i] = cues[c.Holder(i)]
	}
	return c
}

// keptSizes returns a function that gives the size of the text now kept in an element.
func (c *choice) keptSizes() func(*passage.Element) float32 {
	sums := make([]float32, len(c.kept)+1)
	for i, kept := range c.kept {
		if sums[i+1] = sums[i]; kept {
			sums[i+1] += c.Size(i, i+1)
		}
	}
	return func(e *passage.Element) float32 { return sums[e.End] - sums[e.First] }
}

func (c *choice) blockTag(i int) string { return c.Elements[c.Passages[i].Block].Node.Tag }
