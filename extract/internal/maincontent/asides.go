package maincontent

import "picket/extract/internal/maincontent/features"

const (
	// Sizes in characters: an article stands without its comments, and an opening post does not.
	longStory, shortPost = 1500, 800
	// sure is the opinion that overrules a class.
	sure = 0.7
)

// dropAsides drops a consent notice, the labels of adverts, and what interrupts an article.
func (c *choice) dropAsides() {
	hasStory := c.StorySize() > longStory
	for i, around := range c.around {
		isConsent := around&features.Consent != 0 && around&(features.DialogTag|features.Popup|features.Advert) != 0
		isPromotion := around&promotions != 0 && c.opinions[i] < sure
		interrupts := isPromotion || around&(features.CaptionTag|features.Caption) != 0 || c.IsPointer(i)
		if isConsent || c.IsAdvertLabel(i) || hasStory && interrupts {
			c.kept[i] = false
		}
	}
}

// settleComments drops the comments under an article, and keeps those that are the page's discussion.
func (c *choice) settleComments() {
	const remark, doubtful = 60, 0.15
	var sum, size float32
	for i, around := range c.around {
		if isComment(around) && c.Size(i, i+1) >= remark {
			sum += c.opinions[i] * c.Size(i, i+1)
			size += c.Size(i, i+1)
		}
	}
	story, opinion := c.StorySize(), sum/max(size, 1)
	isThread := (story < shortPost || c.IsForum()) && size > story && opinion > doubtful
	for i, around := range c.around {
		switch {
		case !isComment(around):
		case isThread && around&(features.FormTag|features.Menu) == 0:
			c.kept[i] = c.kept[i] || c.Size(i, i+1) >= remark || c.blockTag(i) == "p"
		case !isThread && story > longStory && opinion < sure:
			c.kept[i] = false
		}
	}
}

func isComment(around features.Cues) bool {
	return around&features.Comment != 0 && around&features.Thread == 0
}
